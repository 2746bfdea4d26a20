#pragma once

#include "platform/text.h"

#include <Luau/CodeGen.h>
#include <lua.h>

struct Proto;

namespace mohs
{

/// Compiles to machine code the functions that a run spends its time in. Compiling everything costs far more than it
/// saves, since most test code runs once.
///
/// A call in progress stays in the interpreter, so what one file has shown is put to use before the next one starts.
class HotFunctions
{
public:
    /// Notes the function that `L` is running, and compiles it when it has been met before.
    void sample(lua_State* L);

    /// Whether earlier files kept this chunk busy. It must then be loaded whole, and passed to `compileKnown`.
    [[nodiscard]] bool knows(std::string_view chunkName) const { return !busy.empty() && busy.contains(chunkName); }
    void compileKnown(lua_State* L, int chunkIndex);
    /// For benchmarks, whose code must not change while they run. The chunk must be loaded whole.
    void compileChunk(lua_State* L, int chunkIndex, bool onlyIfMarked);

    /// The VM is being saved, so its present functions and their machine code last from now on.
    void save(lua_State* L);
    /// Frees the machine code that is newer than the save. Call it before the VM's memory is restored.
    void discard(lua_State* L);
    void discardAll(lua_State* L);
    /// Whether saved functions have proved hot. Compile them in the restored VM, and save it again.
    [[nodiscard]] bool hasSavedToCompile() const { return !hotSaved.empty(); }
    void compileSaved(lua_State* L);

private:
    void compile(lua_State* L, Proto* proto);

    Luau::CodeGen::UniqueSharedCodeGenContext context;
    /// Functions with an id below this are part of the saved VM.
    uint32_t firstUnsavedId = 0;
    std::unordered_map<Proto*, int> savedSamples;
    std::vector<Proto*> hotSaved;

    /// By chunk name and the function's number in it.
    using Samples = StringMap<std::unordered_map<int, int>>;
    Samples samples;
    Samples busy;
    std::vector<Proto*> compiled;
    std::vector<Proto*> lasting;
};

} // namespace mohs
