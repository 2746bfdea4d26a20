#include "results/benchmark.h"

#include "platform/json.h"
#include "platform/json_writer.h"

#include <algorithm>
#include <array>
#include <map>

namespace mohs
{

BenchmarkPath benchmarkPath(const std::string& file, const Strings& group, const std::string& name)
{
    Strings names = {file};
    names.insert(names.end(), group.begin(), group.end());
    names.push_back(name);

    // As they read after a trip through a baseline's JSON, which cannot hold stray bytes.
    std::string text;
    JsonWriter(text).strings(names);
    return parseJson(text).value_or(Json()).texts();
}

std::string Benchmark::groupTitle() const
{
    return group.empty() ? file : format("{} › {}", file, join(group, " › "));
}

std::string Benchmark::title() const
{
    return format("{} › {}", groupTitle(), name);
}

std::vector<BenchmarkGroup> groupBenchmarks(std::span<const Benchmark> benchmarks)
{
    std::vector<BenchmarkGroup> groups;
    std::map<std::pair<std::string, Strings>, size_t> places;
    for (const Benchmark& benchmark : benchmarks)
    {
        auto [place, isNew] = places.try_emplace({benchmark.file, benchmark.group}, groups.size());
        if (isNew)
            groups.push_back({{}, benchmark.shape.median.value});
        BenchmarkGroup& group = groups[place->second];
        group.members.push_back(&benchmark);
        group.fastestNs = std::min(group.fastestNs, benchmark.shape.median.value);
    }
    return groups;
}

std::string durationText(double nanoseconds)
{
    constexpr std::array<std::string_view, 4> kUnits = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    for (; nanoseconds >= 999.5 && unit + 1 < kUnits.size(); ++unit)
        nanoseconds /= 1000;
    return format("{:.{}f} {}", nanoseconds, int{nanoseconds < 99.95} + int{nanoseconds < 9.995}, kUnits[unit]);
}

std::string changeText(const Estimate& ratio)
{
    auto percent = [](double times) { return format("{:+.1f}%", (times - 1) * 100); };
    return format("{} ({} to {})", percent(ratio.value), percent(ratio.low), percent(ratio.high));
}

} // namespace mohs
