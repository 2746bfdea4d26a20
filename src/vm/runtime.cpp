#include "vm/runtime.h"

#include "platform/check.h"
#include "vm/machine.h"
#include "vm/stack.h"
#include "vm/thread_errors.h"

namespace mohs
{

Runtime::Runtime(Machine& machine, lua_State* L, const Image& image)
    : machine(machine)
    , modules(machine.modules)
    , settings(machine.settings)
    , clock(scheduler, settings.determinism != Determinism::Full)
    , guard(machine.arena, scheduler, clock, settings.memoryMb)
    , environments(image.environments)
    , loader(image.loader)
    , ownRealm(*this, clock.home())
    , heap(L, machine.arena)
    , engine(settings.makeEngine(*this))
{
    lua_callbacks(L)->userdata = this;
    scheduler.onError = [](lua_State* thread, lua_State* running)
    {
        if (!Realm::ofThread(thread).takeError(thread))
            reportThreadError(thread, running);
    };
    ownRealm.modules = image.modules;
    clock.collectsGarbage = image.collectsGarbage;
    engine->restore(L, image.instances);
    if (image.hasExtension)
        simulator = settings.makeExtension(*this);
}

Runtime::~Runtime() = default;

std::optional<Runtime::Image> Runtime::image() const
{
    const Schedule& schedule = ownRealm.schedule;
    bool hasWaited = schedule.now() != 0 || schedule.hasEvents() || scheduler.hasDeferred();
    bool hasListeners = currentFile && (currentFile->fakeTimers.areOn() || currentFile->catchListener);
    Engine::Image instances = engine->image();
    if (hasWaited || hasListeners || instances.size() != heap.size() || (simulator && !simulator->isUnused()))
        return std::nullopt;
    return Image{
        environments, loader, ownRealm.modules, std::move(instances), simulator != nullptr, clock.collectsGarbage
    };
}

FileRun& Runtime::file() const
{
    MOHS_ASSERT(currentFile, "a script ran outside any file");
    return *currentFile;
}

void Runtime::startFile(lua_State* L, FileRun& run)
{
    MOHS_ASSERT(!currentFile && !scheduler.hasDeferred(), "a file started before the last had ended");
    currentFile = &run;
    bool sharesModules = settings.isolation == Isolation::Run;
    if (settings.isolation == Isolation::Modules)
        loader.forgetModules(L, ownRealm);
    // Modules belong to their realm, so files that share them share that too.
    if (settings.globals != Globals::Simulated || (sharesModules && homeRealm != &ownRealm))
        return;
    homeRealm = &extension(L).startRealmForSpec(L);
    clock.setHome(&homeRealm->schedule);
}

void Runtime::finishFile(lua_State* L)
{
    Schedule& schedule = clock.home();
    size_t count = scheduler.cancelDeferred(L);
    // A universe's own events, such as a reply on its way, go on if the next file shares it.
    count += schedule.cancelSleepers(L);
    if (schedule.frameListeners && settings.isolation != Isolation::Run)
    {
        count += schedule.frameListeners->countWaiting(L);
        schedule.frameListeners->disconnectAll(L);
    }
    schedule.holdsFrames = false;
    schedule.wantFrames();
    clock.startTest();
    if (simulator)
        count += simulator->finishFile(L);
    recorder().countCancelled(count);

    file().fakeTimers.turnOff(L);
    file().catchListener.release(L);
    currentFile = nullptr;
}

const FakeTimers* Runtime::fakeTimersOf(const Realm& realm) const
{
    return &realm == homeRealm && file().fakeTimers.areOn() ? &file().fakeTimers : nullptr;
}

Extension& Runtime::extension(lua_State* L)
{
    if (simulator)
        return *simulator;
    if (!settings.makeExtension)
        raise(L, "@mohs/sim can be used only by a spec or a benchmark");
    // Servers' instances, signals and streams are of Roblox's types, whatever the project's own globals are.
    environments.pushSimulatedGlobals(L);
    lua_pop(L, 1);
    simulator = settings.makeExtension(*this);
    return *simulator;
}

void Runtime::markRoots()
{
    clock.markRoots(heap);
    engine->markRoots();
}

} // namespace mohs
