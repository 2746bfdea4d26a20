#pragma once

#include "platform/json.h"
#include "results/recorder.h"
#include "vm/coverage_counter.h"
#include "vm/guard.h"
#include "vm/hot_functions.h"
#include "vm/loader.h"

namespace mohs
{

struct MachineSettings
{
    Isolation isolation = Isolation::File;
    size_t memoryMb = 2048;
    bool allowStrayErrors = false;
    /// Whether it pays to prepare for more files than one.
    bool runsManyFiles = true;
};

/// One worker's embedded VM, which runs spec files one after another.
class Machine
{
public:
    Machine(ModuleCache& modules, const MachineSettings& settings);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    ~Machine();

    /// `path` is relative to the root, and `options` are the runner's (see `luau/types.luau`).
    FileResult runFile(const std::string& path, const Json& options);

    // The rest serves the C functions that scripts call.

    static Machine& of(lua_State* L) { return *static_cast<Machine*>(lua_callbacks(L)->userdata); }

    /// The case that answers for a thread's errors. New threads take it from the thread that made them.
    static void setOwner(lua_State* thread, size_t caseIndex);
    static size_t ownerOf(lua_State* thread);

    Recorder& recorder() { return *currentRecorder; }
    /// What `os.clock` reads.
    [[nodiscard]] double clock() const;

    ModuleCache& modules;
    const MachineSettings settings;
    Arena arena;
    Scheduler scheduler;
    Guard guard;
    Loader loader;
    HotFunctions hotFunctions;
    CoverageCounter coverage;
    double caseStartedAt = 0;

private:
    static void onTick(lua_State* L, int gc);
    static int setUp(lua_State* L);
    static int callRunner(lua_State* L);
    Result<> prepare();
    void reportThreadError(lua_State* thread, lua_State* running);
    void save();

    lua_State* state = nullptr;
    bool isSaved = false;
    int hostRef = LUA_NOREF;
    Recorder* currentRecorder = nullptr;
};

} // namespace mohs
