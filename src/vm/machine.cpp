#include "vm/machine.h"

#include "modules/luau_flags.h"
#include "platform/check.h"
#include "platform/system.h"
#include "vm/globals.h"
#include "vm/luau_internals.h"
#include "vm/random_stream.h"
#include "vm/stack.h"
#include "vm/ticker.h"

namespace mohs
{

namespace
{

constexpr std::string_view kRunner = "@mohs/runner";

void inheritThreadData(lua_State* parent, lua_State* thread)
{
    if (parent)
        ThreadData::of(parent).giveTo(thread);
}

void setUp(lua_State* L)
{
    Runtime& runtime = Runtime::of(L);
    const MachineSettings& settings = runtime.settings;
    Heap::install(L);
    Realm::install(L);
    openStandardGlobals(L);
    openTaskLibrary(L);
    Loader::install(L);
    if (settings.globals == Globals::Roblox)
        runtime.engine->openGlobals(L);
    runtime.environments.install(L);
    if (settings.globals == Globals::Simulated || settings.isDeterministic())
        runtime.environments.pushSimulatedGlobals(L);

    Loader::pushFramework(L, kRunner);
    Loader::pushFramework(L, "@mohs/init");
    if (settings.globals != Globals::Plain && settings.runsManyFiles)
    {
        Loader::pushFramework(L, kJestGlobals);
        Loader::pushFramework(L, "@mohs/styles/testez");
    }
    installRunnerHost(L);
}

void onTick(lua_State* L, int gc)
{
    // Nothing may be raised or compiled in the middle of a collection, so wait for the next ordinary safepoint.
    if (gc >= 0)
        return;

    Runtime& runtime = Runtime::of(L);
    if (runtime.guard.mustUnwind(L))
        raiseBare(L, "the test is being stopped");
    Ticker::setInterrupt(L, nullptr);
    if (std::optional<Profiler>& profiler = runtime.file().profiler)
        profiler->sample(L);
    // When a tick comes is chance, so it may change nothing in a deterministic VM.
    if (runtime.settings.isDeterministic())
        return;
    internals::paceCollector(L);
    if (runtime.settings.codegen == Codegen::HotFunctions)
        runtime.machine.hotFunctions.sample(L);
}

/// Calls `body` so that a Luau error comes back as ours.
Result<> protect(lua_State* L, std::string_view stage, const std::function<void(lua_State*)>& body)
{
    auto call = [](lua_State* thread)
    {
        const auto& function = *static_cast<const std::function<void(lua_State*)>*>(lua_tolightuserdata(thread, 1));
        lua_settop(thread, 0);
        function(thread);
        return 0;
    };
    Result<> outcome;
    if (lua_cpcall(L, call, const_cast<std::function<void(lua_State*)>*>(&body)) != LUA_OK)
        outcome = fail("{}: {}", stage, optionalText(L, -1).value_or("an unreadable error"));
    lua_settop(L, 0);
    return outcome;
}

Result<> callRunner(lua_State* L, const std::function<void(lua_State*)>& body)
{
    Ticker ticker(L, onTick);
    return protect(L, "the runner broke", body);
}

} // namespace

Machine::Machine(ModuleCache& modules, MachineSettings givenSettings)
    : modules(modules)
    , settings(std::move(givenSettings))
    , arena(settings.isDeterministic())
    , finder(modules)
{
    arena.limit = settings.memoryMb << 20;
    arena.onPressure = [this] { internals::hurryCollector(state); };
}

Machine::~Machine()
{
    hotFunctions.discardAll(state);
}

std::optional<Machine::Image> Machine::takeImage()
{
    MOHS_ASSERT(lua_gettop(state) == 0 && lua_stackdepth(state) == 0, "a VM was saved in the middle of a call");
    std::optional<Runtime::Image> known = runtime->image();
    std::optional<Arena::Image> memory = known ? arena.copy() : std::nullopt;
    if (!memory)
        return std::nullopt;
    return Image{std::move(*memory), std::move(*known)};
}

void Machine::restore(const Image& image, bool willCopy)
{
    runtime.reset();
    arena.restore(image.memory, willCopy);
    MOHS_ASSERT(lua_gettop(state) == 0 && lua_status(state) == LUA_OK, "a restored VM is not as it was saved");
    runtime.emplace(*this, state, image.runtime);
}

Result<> Machine::create()
{
    if (settings.isDeterministic() && !arena.hasRegion())
        return fail("the simulator needs 1 GiB of address space for each worker, and the system refuses it");
    runtime.reset();
    arena.restore({}, settings.runsManyFiles);
    useLuauFlags();
    state = lua_newstate(Arena::reallocate, &arena);
    if (!state)
        return fail("there is not enough memory for a VM");
    lua_callbacks(state)->userthread = inheritThreadData;
    runtime.emplace(*this, state, Runtime::Image());

    lua_gc(state, LUA_GCSTOP, 0);
    MOHS_CHECK(protect(state, "cannot start the framework", setUp));
    internals::startCollector(state, settings.isDeterministic());
    if (settings.runsManyFiles && settings.isolation == Isolation::File)
        fresh = takeImage();
    if (fresh)
        hotFunctions.save(state);
    return {};
}

Result<lua_State*> Machine::prepare()
{
    if (state && settings.isolation != Isolation::File)
        return state;

    hotFunctions.discard(state);
    if (!fresh)
        MOHS_CHECK(create());
    if (!fresh)
        return state;

    // Even a new VM is restored, so that the first file meets just what the later ones do.
    bool hasNewHotFunctions = hotFunctions.hasSavedToCompile();
    restore(*fresh, hasNewHotFunctions || (settings.determinism == Determinism::Full && !loadedFile));
    if (hasNewHotFunctions)
    {
        hotFunctions.compileSaved(state);
        fresh.reset();
        fresh = takeImage();
        if (fresh)
            hotFunctions.save(state);
    }
    return state;
}

void Machine::seedRandom(uint64_t seed)
{
    // The saved state would give every file the same numbers, which only a deterministic VM wants.
    uint64_t& random = internals::randomState(state);
    random = settings.isDeterministic() ? RandomStream::mix(seed, 0)
                                        : RandomStream::mix(random, static_cast<uint64_t>(monotonicSeconds() * 1e9));
}

/// Returns the function that runs the file's tests.
Result<Ref> Machine::load(FileRun& file, uint64_t randomSeed)
{
    if (loadedFile && *loadedFile)
    {
        const LoadedFile& loaded = **loadedFile;
        restore(loaded.image, false);
        coverage.restore(loaded.measured);
        file.recorder = loaded.recorder;
        runtime->startFile(state, file);
        seedRandom(randomSeed);
        return loaded.runTests;
    }

    MOHS_CHECK(prepare());
    seedRandom(randomSeed);
    uint64_t firstRandom = internals::randomState(state);
    Ref runTests;
    auto loadTests = [&](lua_State* L)
    {
        runtime->startFile(L, file);
        Loader::pushFramework(L, kRunner);
        lua_getfield(L, -1, "loadFile");
        pushRunnerHost(L);
        pushJson(L, file.options.toJson());
        lua_call(L, 2, 1);
        runTests = Ref(L, -1, nullptr);
    };
    MOHS_CHECK(callRunner(state, loadTests));
    if (settings.determinism != Determinism::Full || loadedFile)
        return runTests;

    loadedFile.emplace();
    if (!fresh || internals::randomState(state) != firstRandom || !runtime->image())
        return runTests;
    // The file's other tests are garbage by now.
    lua_gc(state, LUA_GCCOLLECT, 0);
    std::optional<Image> image = takeImage();
    if (!image)
        return runTests;
    // The first seed starts from the image too, so that it meets just what the later ones do.
    loadedFile->emplace(LoadedFile{std::move(*image), file.recorder, coverage.trackedFunctions(), runTests});
    return load(file, randomSeed);
}

Machine::Outcome Machine::runFile(const RunnerOptions& options, uint64_t randomSeed)
{
    FileRun file{.recorder = Recorder(options.path, settings.rules), .options = options};
    file.recorder.mapLines = [this](std::string& text) { runtime->loader.chunkNames.mapToFiles(text); };
    if (settings.profiles)
        file.profiler.emplace(options.path);

    auto runTests = [&](Ref function)
    {
        auto call = [&](lua_State* L)
        {
            function.push(L);
            function.release(L);
            lua_call(L, 0, 0);
        };
        return callRunner(state, call);
    };
    Result<> ran = load(file, randomSeed).and_then(runTests);
    if (!ran && !wasInterrupted())
        file.recorder.fail({.message = ran.error().message});

    if (runtime && runtime->isRunning(file))
    {
        runtime->finishFile(state);
        if (file.isGivenUp)
            coverage.discard();
        else
            coverage.collect(state, settings.isolation == Isolation::Run);
    }

    Outcome outcome{file.recorder.take(), file.isGivenUp, std::move(file.value)};
    if (file.profiler)
        outcome.result.profile = std::move(file.profiler->profile);
    return outcome;
}

Result<Json> Machine::evaluate(const std::string& path, double timeoutMs)
{
    Outcome outcome = runFile({.path = path, .timeoutMs = timeoutMs, .evaluateOnly = true});
    if (!outcome.result.tests.empty())
        return fail("cannot load {}: {}", path, outcome.result.tests[0].failures[0].message);
    return std::move(outcome.value);
}

} // namespace mohs
