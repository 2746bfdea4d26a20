#pragma once

#include "cli/workspace.h"

namespace mohs
{

/// Does `measure`, and around it what `mohs bench` adds to a run: baselines, the comparison and the gate.
Result<> runBenchmarks(
    Workspace& workspace, const Options& options, Run& run, const std::function<Result<>()>& measure
);

/// Times the benchmarks in turns with those of the same name in `other`, and sets the `change` of each.
Result<> compareInTurns(
    Workspace& current, Workspace& other, const Options& options, std::vector<Benchmark>& benchmarks
);

} // namespace mohs
