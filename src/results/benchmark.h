#pragma once

#include "results/file_result.h"
#include "results/statistics.h"

#include <span>

namespace mohs
{

/// The file, the `describe` names and the name.
using BenchmarkPath = Strings;

BenchmarkPath benchmarkPath(const std::string& file, const Strings& group, const std::string& name);

struct Benchmark
{
    std::string file;
    /// The `describe` blocks around it. Those in one are compared with each other.
    Strings group;
    std::string name;
    std::string backend;
    Timing timing;
    Distribution shape;
    /// Its time as a multiple of the baseline's or the revision's.
    std::optional<Estimate> change;

    [[nodiscard]] std::string groupTitle() const;
    [[nodiscard]] std::string title() const;
    [[nodiscard]] BenchmarkPath path() const { return benchmarkPath(file, group, name); }
};

struct BenchmarkGroup
{
    std::vector<const Benchmark*> members;
    double fastestNs = 0;

    [[nodiscard]] double ratioOf(const Benchmark& member) const
    {
        return timeRatio(member.shape.median.value, fastestNs);
    }
};

/// In the order of their first members.
std::vector<BenchmarkGroup> groupBenchmarks(std::span<const Benchmark> benchmarks);

/// "1.25 µs", to three figures.
std::string durationText(double nanoseconds);
/// "+4.2% (+3.1% to +5.0%)".
std::string changeText(const Estimate& ratio);

} // namespace mohs
