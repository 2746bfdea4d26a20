#pragma once

#include "cli/workspace.h"

namespace mohs
{

/// Does `measure`, and around it what `mohs bench` adds to a run: baselines, the comparison and the gate.
Result<> runBenchmarks(
    Workspace& workspace, const Options& options, Run& run, const std::function<Result<>()>& measure
);

/// For each benchmark that the other side has too, its path there.
using Counterparts = std::map<BenchmarkPath, BenchmarkPath>;

/// The benchmarks of another revision, in the files that `current` has planned or no longer has.
Result<std::vector<BenchmarkPath>> findBenchmarks(const Workspace& current, Workspace& other, const Options& options);

/// Times the benchmarks in turns with their counterparts in `other`, and sets the `change` of each.
Result<> compareInTurns(
    Workspace& current,
    Workspace& other,
    const Options& options,
    const Counterparts& counterparts,
    std::vector<Benchmark>& benchmarks
);

} // namespace mohs
