#include "vm/loaded_file.h"

#include <lstate.h>

namespace mohs
{

std::unique_ptr<LoadedFile> LoadedFile::copy(Machine& machine, uint64_t randomState)
{
    bool hasObjects = !machine.world.bindables.empty() || (machine.extension && !machine.extension->isUnused());
    if (!machine.isSaved || hasObjects || machine.state->global->rngstate != randomState)
        return nullptr;
    // The file's other tests are garbage by now.
    lua_gc(machine.state, LUA_GCCOLLECT, 0);
    std::optional<Arena::Image> memory = machine.arena.copy();
    return memory ? std::make_unique<LoadedFile>(machine, std::move(*memory)) : nullptr;
}

LoadedFile::LoadedFile(const Machine& machine, Arena::Image memory)
    : memory(std::move(memory))
    , recorder(*machine.currentRecorder)
    , scheduler(machine.scheduler)
    , environments(machine.environments)
    , modules(machine.loader.progress())
    , measured(machine.coverage.trackedFunctions())
    , frameSignals(machine.world.frameSignals)
    , hasExtension(machine.extension != nullptr)
    , fakeTimersRef(machine.fakeTimersRef)
    , catchListenerRef(machine.catchListenerRef)
{
}

void LoadedFile::restore(Machine& machine) const
{
    machine.extension = hasExtension ? machine.settings.makeExtension(machine) : nullptr;
    machine.realms.clear();
    machine.world.restore();
    machine.world.frameSignals = frameSignals;
    machine.recorder() = recorder;
    machine.scheduler = scheduler;
    machine.environments = environments;
    machine.loader.restore(modules);
    machine.coverage.restore(measured);
    machine.fakeTimersRef = fakeTimersRef;
    machine.catchListenerRef = catchListenerRef;
    machine.arena.restore(memory);
}

} // namespace mohs
