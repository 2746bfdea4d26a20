#pragma once

#include <cstdint>
#include <optional>
#include <string>

// The process's view of the machine: environment, clocks, cores and signals.
namespace mohs
{

std::optional<std::string> getEnvironment(const std::string& name);

/// Seconds on a clock that never goes back.
double monotonicSeconds();
double unixSeconds();

unsigned coreCount();
/// The processor, its cores and the system, for telling whether two timings are comparable.
std::string describeMachine();

/// From here on the first Ctrl-C or SIGTERM only sets the flag, and a closed pipe is a write error, not a signal.
void catchInterrupts();
bool wasInterrupted();

/// As `reserveMemory`, starting at a multiple of 4 GiB.
void* reserveAlignedMemory(size_t bytes);

} // namespace mohs
