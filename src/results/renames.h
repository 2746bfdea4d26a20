#pragma once

#include "results/benchmark.h"

namespace mohs
{

struct Renames
{
    /// The old path, by the new one.
    std::map<BenchmarkPath, BenchmarkPath> oldPaths;
    /// Those that are left without a partner.
    std::vector<BenchmarkPath> added;
    std::vector<BenchmarkPath> removed;
};

/// Pairs benchmarks that only one side has, wherever what they share leaves a single choice.
Renames findRenames(std::vector<BenchmarkPath> added, std::vector<BenchmarkPath> removed);

} // namespace mohs
