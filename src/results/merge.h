#pragma once

#include "results/report_reader.h"
#include "results/run.h"

namespace mohs
{

struct NamedReport
{
    std::string name;
    StoredReport report;
};

/// Plays the shards' results into `run`, in the order of a run that was never split.
/// Fails unless they are every shard of one run, each once.
Result<> mergeShards(std::vector<NamedReport> shards, Run& run);

} // namespace mohs
