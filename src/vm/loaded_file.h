#pragma once

#include "vm/machine.h"

namespace mohs
{

/// A sealed VM as it was once its file had loaded. Each seed of a search starts from here, since loading the file again
/// would give just the same, and costs more the more tests it has.
class LoadedFile
{
public:
    /// Null when the load has depended on the seed, or has made something that cannot be copied. `randomState` is
    /// what `math.random` started from.
    static std::unique_ptr<LoadedFile> copy(Machine& machine, uint64_t randomState);
    LoadedFile(const Machine& machine, Arena::Image memory);

    void restore(Machine& machine) const;

private:
    Arena::Image memory;
    Recorder recorder;
    Scheduler scheduler;
    Environments environments;
    Loader::Progress modules;
    CoverageCounter::Tracked measured;
    decltype(World::frameSignals) frameSignals;
    bool hasExtension;
    int fakeTimersRef;
    int catchListenerRef;
};

} // namespace mohs
