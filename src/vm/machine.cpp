#include "vm/machine.h"

#include "platform/system.h"
#include "vm/globals.h"
#include "vm/loaded_file.h"
#include "vm/random_stream.h"
#include "vm/roblox/roblox.h"
#include "vm/stack.h"
#include "vm/ticker.h"

#include <lstate.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace mohs
{

namespace
{

/// Garbage that may build up however small the heap is. Most files end before the collector first runs.
constexpr size_t kGarbageAllowance = size_t{1} << 20;
constexpr size_t kUncollectedWhileCounting = size_t{16} << 20;

constexpr std::string_view kRunner = "@mohs/runner";

/// Luau lets a heap double before it collects again. A small one may grow by the whole allowance.
void paceCollector(lua_State* L)
{
    size_t live = L->global->gcstats.endtotalsizebytes ? L->global->gcstats.endtotalsizebytes : L->global->totalbytes;
    lua_gc(L, LUA_GCSETGOAL, 100 + static_cast<int>(std::max(live, kGarbageAllowance) * 100 / live));
}

/// Luau starts a cycle earlier when the last ones took long, unless no time seems to have passed since they ended.
void paceByBytesAlone(
    lua_State* L,
    void* /*block*/,
    size_t /*oldSize*/,
    size_t /*newSize*/,
    uint8_t /*category*/,
    int /*type*/,
    int /*tag*/
)
{
    if (!std::isinf(std::exchange(L->global->gcstats.endtimestamp, INFINITY)))
        paceCollector(L);
}

/// Makes the next step of the collector do a whole cycle's work, so that garbage does not take a VM past its limit.
void hurryCollector(lua_State* L)
{
    // The largest threshold means that Luau has paused the collector.
    if (L->global->GCthreshold != SIZE_MAX)
        L->global->GCthreshold = 0;
}

void inheritOwner(lua_State* parent, lua_State* thread)
{
    if (parent)
        lua_setthreaddata(thread, lua_getthreaddata(parent));
}

} // namespace

Machine::Machine(ModuleCache& modules, const MachineSettings& settings)
    : modules(modules)
    , settings(settings)
    , arena(settings.runsManyFiles, settings.isSteady())
    , guard(arena, scheduler, settings.memoryMb)
    , environments(modules.project)
    , loader(modules)
{
    loader.buildsFrameworkEagerly = settings.runsManyFiles;
    arena.onPressure = [this] { hurryCollector(state); };
    scheduler.wantsFrames = [this] { return fakeTimersRef == LUA_NOREF && world.hasFrameListeners(); };
    scheduler.onFrame = [this](lua_State* L, bool isHeartbeat)
    { world.fireFrame(L, Scheduler::kFrameSeconds, isHeartbeat); };
    scheduler.onError = [this](lua_State* thread, lua_State* running)
    {
        if (Realm* realm = Realm::ofThread(thread); !realm || !realm->takeError(thread))
            reportThreadError(thread, running);
    };
    scheduler.ignoresRealTime = settings.pace == Pace::Sealed;
    guard.onIdle = [this](lua_State* L, lua_State* awaited)
    { return extension && extension->runUntilResumed(L, awaited); };
}

Machine::~Machine()
{
    hotFunctions.discardAll(state);
}

int Machine::setUp(lua_State* L)
{
    Machine& self = of(L);
    openStandardGlobals(L);
    openTaskLibrary(L);
    Loader::install(L);
    bool isRoblox = self.modules.project.globals == Globals::Roblox;
    if (isRoblox)
    {
        openRobloxGlobals(L);
        openProjectTree(L);
    }
    self.environments.install(L);
    pushRunnerHost(L);
    self.hostRef = lua_ref(L, -1);
    self.loader.pushFramework(L, kRunner);
    self.loader.pushFramework(L, "@mohs/init");
    if (isRoblox && self.settings.runsManyFiles)
    {
        self.loader.pushFramework(L, kJestGlobals);
        self.loader.pushFramework(L, "@mohs/styles/testez");
    }
    return 0;
}

/// Leaves the VM as fresh as the isolation asks for.
Result<> Machine::prepare()
{
    if (state && settings.isolation != Isolation::File)
    {
        if (settings.isolation == Isolation::Modules)
            loader.forgetModules(state);
        return {};
    }

    hotFunctions.discard(state);
    scheduler.reset();
    loader.restore();
    environments.restore();
    world.restore();
    extension.reset();
    realms.clear();
    startedAt = scheduler.realSeconds();
    bool hasNewHotFunctions = isSaved && hotFunctions.hasSavedToCompile();
    arena.restore(hasNewHotFunctions || (isSaved && isFirstLoad));
    if (settings.isSteady() && !arena.hasRegion())
        return fail("the simulator needs 1 GiB of address space for each worker, and the system refuses it");
    if (!isSaved)
    {
        state = lua_newstate(Arena::reallocate, &arena);
        if (!state)
            return fail("there is not enough memory for a VM");
        lua_callbacks(state)->userdata = this;
        lua_callbacks(state)->userthread = inheritOwner;
        lua_gc(state, LUA_GCSTOP, 0);
        if (lua_cpcall(state, setUp, nullptr) != LUA_OK)
            return fail("cannot start the framework: {}", lua_tostring(state, -1));

        state->global->GCthreshold = state->global->totalbytes + kGarbageAllowance;
        paceCollector(state);
        lua_callbacks(state)->onallocate = settings.isSteady() ? paceByBytesAlone : nullptr;
        save();
    }
    else if (hasNewHotFunctions)
    {
        hotFunctions.compileSaved(state);
        save();
    }
    startRandomStream();
    return {};
}

void Machine::startRandomStream()
{
    // The saved state would give every file the same numbers, which only a steady VM wants.
    state->global->rngstate =
        settings.isSteady()
            ? RandomStream::mix(randomSeed, 0)
            : RandomStream::mix(state->global->rngstate, static_cast<uint64_t>(monotonicSeconds() * 1e9));
}

size_t Machine::countBytes(bool isOn)
{
    auto count = [](lua_State* L,
                    void* /*block*/,
                    size_t oldSize,
                    size_t newSize,
                    uint8_t /*category*/,
                    int /*type*/,
                    int /*tag*/) { of(L).countedBytes += std::max(newSize, oldSize) - oldSize; };
    lua_callbacks(state)->onallocate = isOn ? +count : nullptr;
    // The collector allocates a little too, so it is put off for as long as that is safe.
    state->global->GCthreshold = state->global->totalbytes + (isOn ? kUncollectedWhileCounting : 0);
    return std::exchange(countedBytes, 0);
}

void Machine::save()
{
    isSaved = arena.save();
    if (isSaved)
    {
        loader.save();
        hotFunctions.save(state);
    }
}

void Machine::onTick(lua_State* L, int gc)
{
    // Nothing may be raised or compiled in the middle of a collection, so wait for the next ordinary safepoint.
    if (gc >= 0)
        return;

    Machine& self = of(L);
    if (self.guard.mustUnwind(L))
    {
        lua_rawcheckstack(L, 1);
        lua_pushliteral(L, "the test is being stopped");
        lua_error(L);
    }
    Ticker::setInterrupt(L, nullptr);
    if (self.profiler)
        self.profiler->sample(L);
    // When a tick comes is chance, so it may change nothing in a steady VM.
    if (self.settings.isSteady())
        return;
    paceCollector(L);
    if (self.settings.codegen == Codegen::HotFunctions)
        self.hotFunctions.sample(L);
}

void Machine::reportThreadError(lua_State* thread, lua_State* running)
{
    if (guard.isStopping())
        return;

    int top = lua_gettop(running);
    int error = lua_gettop(thread);
    lua_rawcheckstack(running, 4);
    loader.pushFramework(running, "@mohs/failure");
    lua_getfield(running, -1, "describe");
    lua_xpush(thread, running, error);
    pushText(running, traceOf(thread));
    if (lua_pcall(running, 2, 1, 0) != LUA_OK)
        recorder().failOnThread(
            ownerOf(thread), {.message = optionalText(thread, error).value_or("an unreadable error")}
        );
    else if (!lua_isnil(running, -1))
        recorder().failOnThread(ownerOf(thread), withCarriedTrace(readFailure(running, -1)));
    lua_settop(running, top);
}

void Machine::carryTrace(lua_State* thread, std::string trace)
{
    // An error that passes through several threads was raised on the first.
    if (std::optional<std::string> message = optionalText(thread, -1);
        message && (*message != carried.message || carried.trace.empty()))
        carried = {.message = std::move(*message), .trace = std::move(trace)};
}

Failure Machine::withCarriedTrace(Failure failure)
{
    if (Failure first = std::exchange(carried, {}); first.message == failure.message)
        failure.trace.insert(0, first.trace);
    return failure;
}

int Machine::loadTests(lua_State* L)
{
    Machine& self = of(L);
    self.loader.pushFramework(L, kRunner);
    lua_getfield(L, -1, "loadFile");
    lua_getref(L, self.hostRef);
    pushJson(L, *self.runnerOptions);
    lua_call(L, 2, 1);
    self.runTestsRef = lua_ref(L, -1);
    return 0;
}

int Machine::runTests(lua_State* L)
{
    lua_getref(L, of(L).runTestsRef);
    lua_unref(L, of(L).runTestsRef);
    lua_call(L, 0, 0);
    return 0;
}

Result<> Machine::callRunner(lua_CFunction step)
{
    Ticker ticker(state, onTick);
    if (lua_cpcall(state, step, nullptr) != LUA_OK)
        return fail("the runner broke: {}", optionalText(state, -1).value_or("an unreadable error"));
    return {};
}

void Machine::forgetLoadedFile()
{
    loadedFile.reset();
    isFirstLoad = true;
}

/// The VM must be prepared.
Result<> Machine::loadFile()
{
    uint64_t randomState = state->global->rngstate;
    isFirstLoad = false;
    MOHS_CHECK(callRunner(loadTests));
    if (settings.pace == Pace::Sealed)
        loadedFile = LoadedFile::copy(*this, randomState);
    return {};
}

FileResult Machine::runFile(const std::string& path, const Json& options)
{
    Recorder fileRecorder(path, settings.rules);
    currentRecorder = &fileRecorder;
    runnerOptions = &options;
    size_t cancelled = 0;
    needsSteadyPace = false;
    carried = {};
    Result<> ran;
    if (loadedFile)
    {
        loadedFile->restore(*this);
        startRandomStream();
    }
    else
        ran = prepare();
    if (settings.profiles)
        profiler.emplace(path);
    if (ran)
    {
        if (!loadedFile)
            ran = loadFile();
        if (ran)
            ran = callRunner(runTests);
        if (wasInterrupted())
            ran = {};
        lua_settop(state, 0);
        if (extension)
            extension->finishFile(state);
        cancelled =
            scheduler.cancelAll(state) + (settings.isolation == Isolation::Run ? 0 : world.disconnectFrames(state));
        fakeTimersRef = lua_unref(state, fakeTimersRef);
        catchListenerRef = lua_unref(state, catchListenerRef);
        needsSteadyPace ? coverage.discard() : coverage.collect(state, settings.isolation == Isolation::Run);
    }
    if (!ran)
        fileRecorder.fail({.message = ran.error().message});
    currentRecorder = nullptr;

    FileResult result = fileRecorder.take();
    result.cancelledThreads = cancelled;
    if (profiler)
        result.profile = std::move(profiler->profile);
    return result;
}

Result<Json> Machine::evaluate(const std::string& path, double timeoutMs)
{
    FileResult result = runFile(path, Json::Object{{"path", path}, {"timeoutMs", timeoutMs}, {"evaluateOnly", true}});
    if (!result.tests.empty())
        return fail("cannot load {}: {}", path, result.tests[0].failures[0].message);
    return std::move(evaluated);
}

} // namespace mohs
