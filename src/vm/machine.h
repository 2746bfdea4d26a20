#pragma once

#include "platform/json.h"
#include "results/recorder.h"
#include "vm/coverage_counter.h"
#include "vm/environments.h"
#include "vm/extension.h"
#include "vm/guard.h"
#include "vm/hot_functions.h"
#include "vm/loader.h"
#include "vm/profiler.h"
#include "vm/roblox/world.h"

namespace mohs
{

/// What gets machine code.
enum class Codegen : uint8_t
{
    HotFunctions,
    /// Those that say `--!native`, as in Roblox.
    MarkedModules,
    AllModules,
};

class LoadedFile;
class Machine;

enum class Pace : uint8_t
{
    /// As fast as may be. A file that turns out to use the simulator is given up, to be run again on a steady VM.
    Fastest,
    /// The same, but no file is given up.
    FastestAlways,
    /// Objects get the same addresses, and `math.random` the same numbers, in every run.
    Steady,
    /// Steady, and no script can see real time.
    Sealed,
};

struct MachineSettings
{
    Isolation isolation = Isolation::File;
    size_t memoryMb = 2048;
    Recorder::Rules rules;
    /// Whether it pays to prepare for more files than one.
    bool runsManyFiles = true;
    Codegen codegen = Codegen::HotFunctions;
    bool profiles = false;
    Pace pace = Pace::FastestAlways;
    std::function<std::unique_ptr<Extension>(Machine&)> makeExtension;

    [[nodiscard]] bool isSteady() const { return pace >= Pace::Steady; }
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

    /// A sealed VM loads its file once, so it must be told when the path or the options change.
    void forgetLoadedFile();

    /// Loads a module and returns its value as data, with each Instance as `{ instance = names, file = path }`.
    Result<Json> evaluate(const std::string& path, double timeoutMs);

    // The rest serves the C functions that scripts call.

    static Machine& of(lua_State* L) { return *static_cast<Machine*>(lua_callbacks(L)->userdata); }

    /// The case that answers for a thread's errors. New threads take it from the thread that made them.
    static size_t ownerOf(lua_State* thread) { return ThreadData::of(thread).caseIndex; }

    Recorder& recorder() { return *currentRecorder; }

    /// Fails the case that answers for `thread` with the error on top of its stack.
    void reportThreadError(lua_State* thread, lua_State* running);

    /// Remembers where the error on top of the thread's stack was raised, since it will be reported from elsewhere.
    void carryTrace(lua_State* thread, std::string trace);
    [[nodiscard]] Failure withCarriedTrace(Failure failure);

    /// Starts or stops counting what the VM allocates, and returns the count so far.
    size_t countBytes(bool isOn);

    // Time as scripts see it, which fake timers take over while they are on.
    double clock(lua_State* L) const;
    double gameTime(lua_State* L) const;
    double unixTime(lua_State* L) const;
    /// Under Jest's fake timers, `os.time` has fractions of a second and `DateTime.now` has none.
    bool hasJestDates(lua_State* L) const;
    /// Tells the fake timers, if they are on, that the thread at `index` has been cancelled.
    void cancelFakeTimers(lua_State* L, int index) const;
    /// Parks the running thread, which must then yield.
    void sleep(lua_State* L, double seconds);
    /// Wakes the thread at `index` later, with the values above it.
    void delay(lua_State* L, int index, double seconds);

    ModuleCache& modules;
    const MachineSettings settings;
    Arena arena;
    Scheduler scheduler;
    Guard guard;
    Environments environments;
    Loader loader;
    HotFunctions hotFunctions;
    CoverageCounter coverage;
    World world;
    /// By id, less one.
    std::vector<Realm*> realms;
    std::unique_ptr<Extension> extension;
    /// The last file was given up, as `Pace::Fastest` allows.
    bool needsSteadyPace = false;
    /// Where `math.random` starts on a steady VM.
    uint64_t randomSeed = 0;
    /// Of the file that is running.
    const Json* runnerOptions = nullptr;
    double caseStartedAt = 0;
    /// The framework's fake timers, while they are on.
    int fakeTimersRef = LUA_NOREF;
    /// The function to tell what each `pcall` catches, while the framework wants to know.
    int catchListenerRef = LUA_NOREF;
    /// The userdata of the instances that scripts have met.
    int instancesRef = LUA_NOREF;
    Json evaluated;

private:
    /// It must know of all that loading a file can change.
    friend class LoadedFile;

    static void onTick(lua_State* L, int gc);
    static int setUp(lua_State* L);
    static int loadTests(lua_State* L);
    static int runTests(lua_State* L);
    Result<> callRunner(lua_CFunction step);
    Result<> prepare();
    void startRandomStream();
    Result<> loadFile();
    void save();

    lua_State* state = nullptr;
    bool isSaved = false;
    double startedAt = 0;
    size_t countedBytes = 0;
    int hostRef = LUA_NOREF;
    /// The function that runs the tests of the file that has loaded.
    int runTestsRef = LUA_NOREF;
    std::unique_ptr<LoadedFile> loadedFile;
    bool isFirstLoad = false;
    Recorder* currentRecorder = nullptr;
    Failure carried;
    std::optional<Profiler> profiler;
};

} // namespace mohs
