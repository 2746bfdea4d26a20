#pragma once

#include "explore/explorer.h"

namespace mohs
{

/// The seeds `first`, `first + step` and so on, up to `last`, and past it until `until` on the monotonic clock.
struct SeedRange
{
    uint64_t first = 1;
    uint64_t step = 1;
    uint64_t last = 0;
    double until = 0;
};

struct Sweep
{
    /// Of the seeds that held.
    SearchResult passed;
    uint64_t skipped = 0;
    std::optional<std::string> skipReason;
    Strings warnings;
    /// The warnings of the fault rules that fired under no seed.
    std::optional<Strings> unusedRules;
    /// The lowest seed that failed, however the work was divided.
    std::optional<uint64_t> failingSeed;
    Outcome failure;
};

/// Runs the seeds on all workers, and stops at a failure.
Sweep sweepSeeds(Explorer& explorer, const Subject& subject, const SeedRange& range);

} // namespace mohs
