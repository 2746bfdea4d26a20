#pragma once

#include "project/config.h"
#include "results/recorder.h"

#include <functional>
#include <memory>

namespace mohs
{

class Engine;
class Extension;
class Runtime;

/// What gets machine code.
enum class Codegen : uint8_t
{
    HotFunctions,
    /// Those that say `--!native`, as in Roblox.
    MarkedModules,
    AllModules,
};

/// How much of a run is the same every time.
enum class Determinism : uint8_t
{
    None,
    /// None, but a file that turns out to use the simulator is given up, to be run again with the next.
    WhenSimulating,
    /// Objects get the same addresses, and `math.random` the same numbers.
    Addresses,
    /// That, and no script can see real time.
    Full,
};

struct MachineSettings
{
    Isolation isolation = Isolation::File;
    Globals globals = Globals::Plain;
    /// Where a spec runs under `Globals::Simulated`.
    Side side = Side::Server;
    /// Whether its signals are deferred there.
    bool defersSignals = false;
    size_t memoryMb = 2048;
    Recorder::Rules rules;
    /// Whether it pays to prepare for more files than one.
    bool runsManyFiles = true;
    Codegen codegen = Codegen::HotFunctions;
    bool profiles = false;
    Determinism determinism = Determinism::None;
    std::function<std::unique_ptr<Engine>(Runtime&)> makeEngine;
    std::function<std::unique_ptr<Extension>(Runtime&)> makeExtension;

    [[nodiscard]] bool isDeterministic() const { return determinism >= Determinism::Addresses; }
};

} // namespace mohs
