#pragma once

#include "plan/plan.h"

namespace mohs
{

struct Shard
{
    /// From 1.
    unsigned index = 1;
    unsigned count = 1;
};

/// Milliseconds by file.
using Timings = StringMap<double>;

/// Leaves in the plan this shard's files. Every machine comes to the same split from the same files and timings.
/// Returns a fingerprint of the whole split, by which `mohs merge` knows that shards belong together.
/// Native files for which `maySearch` holds stay in every shard, which each take a share of their seeds.
uint64_t keepShard(
    Plan& plan, Shard shard, const Timings& timings, const std::function<bool(const std::string& path)>& maySearch
);

/// Multiplies each file by `count`, and shuffles the files that share a host when there is a seed.
Result<> arrangeFiles(Plan& plan, unsigned count, std::optional<uint32_t> shuffleSeed);

} // namespace mohs
