#pragma once

#include "modules/module_cache.h"
#include "results/coverage.h"

#include <lua.h>

#include <functional>

struct Proto;

namespace mohs
{

/// Adds up the hit counts that the VM keeps in the bytecode of measured modules, over all the files of one worker.
class CoverageCounter
{
public:
    using Deliver = std::function<void(const Module&, const FileCoverage&)>;

    using Tracked = std::vector<std::pair<const Module*, Proto*>>;

    /// Keeps the module's function at `index` until the next `collect`.
    void track(lua_State* L, int index, const Module& module);

    /// Takes the counts out of the tracked functions. When the VM runs on, they stay tracked, and count from zero.
    void collect(lua_State* L, bool vmRunsOn);

    /// Forgets the tracked functions of a VM that is about to be restored.
    void discard() { tracked.clear(); }

    /// To go with a copy of the VM's memory, which holds the counts.
    [[nodiscard]] const Tracked& trackedFunctions() const { return tracked; }
    void restore(const Tracked& functions) { tracked = functions; }

    void deliver(const Deliver& receive);

    /// Adds, as missed, the lines and functions that the compiler dropped, such as those behind `if false`.
    static FileCoverage withDroppedCode(FileCoverage counted, const Compiled& compiled);

    /// The lines and functions of a module that nothing loaded.
    static FileCoverage withoutHits(const Compiled& compiled);

private:
    struct Counts
    {
        FileCoverage lines;
        /// By the function's number in its module. A line of 0 marks one that is left out.
        std::vector<FunctionCoverage> functions;

        void add(lua_State* L, Proto* chunk, bool isFirstTime);
        void addFunction(Proto* function, bool isChunk);
        [[nodiscard]] FileCoverage total() const;
    };

    Tracked tracked;
    std::unordered_map<const Module*, Counts> counts;
};

} // namespace mohs
