#include "cli/bench.h"

#include "platform/system.h"

#include <algorithm>

namespace mohs
{

namespace
{

/// Many short rounds, each in a new VM: both sides of a pair meet the same noise, and no lucky heap layout lasts.
constexpr BenchPace kRoundPace{.sampleSeconds = 0.001, .samples = 5, .fewestSamples = 1, .isRound = true};
constexpr size_t kFewestRounds = 8;
constexpr double kSecondsPerBenchmark = 1.3;

Plan planFor(const Workspace& workspace, const std::set<std::string>& paths)
{
    Plan plan = workspace.plan;
    plan.keepIf([&](const PlannedSuite& /*suite*/, const PlannedFile& file) { return paths.contains(file.path); });
    return plan;
}

class FailureKeeper final : public Reporter
{
public:
    explicit FailureKeeper(Strings& messages)
        : messages(messages)
    {
    }

    void fileFinished(const SuiteResult& /*suite*/, const FileResult& file) override
    {
        for (const TestResult& test : file.tests)
            if (!test.failures.empty())
                messages.push_back(format("{} › {}: {}", file.path, test.name, test.failures[0].message));
    }

    Result<> runFinished(const Summary& /*summary*/) override { return {}; }

private:
    Strings& messages;
};

using Medians = std::map<BenchmarkPath, double>;

Result<Medians> timeRound(Workspace& workspace, const Plan& plan, const Options& options, std::string_view side)
{
    RunSettings settings = workspace.settingsFor(options);
    settings.bench = kRoundPace;
    settings.profiles = false;
    Strings problems;
    Reporters reporters;
    reporters.push_back(std::make_unique<FailureKeeper>(problems));
    Run run(std::move(reporters), 0);
    run.start({}, {.allowFocused = true});
    runPlan(workspace.modules, plan, settings, {}, run);

    problems.insert(problems.end(), run.summary.errors.begin(), run.summary.errors.end());
    if (!problems.empty() && !wasInterrupted())
        return fail("cannot time {}: {}", side, problems[0]);
    Medians medians;
    for (const Benchmark& benchmark : run.summary.benchmarks)
        medians[benchmark.path()] = benchmark.shape.median.value;
    return medians;
}

Result<> compareFile(
    Workspace& current,
    Workspace& other,
    const Options& options,
    const Counterparts& counterparts,
    std::span<Benchmark> benchmarks
)
{
    std::set<std::string> theirFiles;
    for (const Benchmark& benchmark : benchmarks)
        if (auto counterpart = counterparts.find(benchmark.path()); counterpart != counterparts.end())
            theirFiles.insert(counterpart->second[0]);
    Plan ours = planFor(current, {benchmarks[0].file});
    Plan theirs = planFor(other, theirFiles);
    if (theirs.suites.empty())
        return {};

    std::map<BenchmarkPath, std::vector<double>> ratios;
    double deadline = monotonicSeconds() + (kSecondsPerBenchmark * static_cast<double>(benchmarks.size()));
    for (size_t round = 0; (round < kFewestRounds || monotonicSeconds() < deadline) && !wasInterrupted(); ++round)
    {
        // They take turns to go first, so that a drift favours neither.
        Medians now;
        Medians before;
        for (bool isOurs : {round % 2 == 0, round % 2 != 0})
        {
            MOHS_TRY(
                (isOurs ? now : before),
                isOurs ? timeRound(current, ours, options, "the working tree")
                       : timeRound(other, theirs, options, *options.compare)
            );
        }
        for (const auto& [path, median] : now)
            if (counterparts.contains(path) && before.contains(counterparts.at(path)))
                ratios[path].push_back(timeRatio(median, before[counterparts.at(path)]));
    }

    for (Benchmark& benchmark : benchmarks)
        if (auto paired = ratios.find(benchmark.path()); paired != ratios.end())
            benchmark.change = estimateMedian(paired->second);
    return {};
}

} // namespace

Result<std::vector<BenchmarkPath>> findBenchmarks(const Workspace& current, Workspace& other, const Options& options)
{
    std::set<std::string> planned = current.plan.paths();
    std::vector<BenchmarkPath> found;
    for (const std::string& file : other.plan.paths())
    {
        bool isGone = !current.project->tree.isFile(current.project->absolute(file));
        if (!isGone && !planned.contains(file))
            continue;
        Result<Medians> medians = timeRound(other, planFor(other, {file}), options, *options.compare);
        // Deleting a broken file must be possible.
        if (!medians && !isGone)
            return tl::unexpected(medians.error());
        for (const auto& [path, median] : medians.value_or(Medians()))
            found.push_back(path);
    }
    return found;
}

Result<> compareInTurns(
    Workspace& current,
    Workspace& other,
    const Options& options,
    const Counterparts& counterparts,
    std::vector<Benchmark>& benchmarks
)
{
    for (auto first = benchmarks.begin(); first != benchmarks.end();)
    {
        auto last =
            std::find_if(first, benchmarks.end(), [&](const Benchmark& next) { return next.file != first->file; });
        MOHS_CHECK(compareFile(current, other, options, counterparts, {first, last}));
        first = last;
    }
    return {};
}

} // namespace mohs
