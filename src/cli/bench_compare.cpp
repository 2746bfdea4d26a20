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

Plan planFor(const Workspace& workspace, const std::string& path)
{
    Plan plan = workspace.plan;
    plan.keepIf([&](const PlannedSuite& /*suite*/, const PlannedFile& file) { return file.path == path; });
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

Result<StringMap<double>> timeRound(
    Workspace& workspace, const Plan& plan, const Options& options, std::string_view side
)
{
    RunSettings settings = workspace.settingsFor(options);
    settings.bench = kRoundPace;
    settings.profiles = false;
    Strings problems;
    Reporters reporters;
    reporters.push_back(std::make_unique<FailureKeeper>(problems));
    Run run(std::move(reporters), 0);
    run.start({}, {.allowFocused = true});
    SnapshotStore snapshots(workspace.project->root, {}, {});
    runPlan(workspace.modules, plan, settings, snapshots, run);

    problems.insert(problems.end(), run.summary.errors.begin(), run.summary.errors.end());
    if (!problems.empty() && !wasInterrupted())
        return fail("cannot time {}: {}", side, problems[0]);
    StringMap<double> medians;
    for (const Benchmark& benchmark : run.summary.benchmarks)
        medians[benchmark.title()] = benchmark.shape.median.value;
    return medians;
}

Result<> compareFile(Workspace& current, Workspace& other, const Options& options, std::span<Benchmark> benchmarks)
{
    Plan ours = planFor(current, benchmarks[0].file);
    Plan theirs = planFor(other, benchmarks[0].file);
    if (theirs.suites.empty())
        return {};

    StringMap<std::vector<double>> ratios;
    double deadline = monotonicSeconds() + (kSecondsPerBenchmark * static_cast<double>(benchmarks.size()));
    for (size_t round = 0; (round < kFewestRounds || monotonicSeconds() < deadline) && !wasInterrupted(); ++round)
    {
        // They take turns to go first, so that a drift favours neither.
        StringMap<double> now;
        StringMap<double> before;
        for (bool isOurs : {round % 2 == 0, round % 2 != 0})
        {
            MOHS_TRY(
                (isOurs ? now : before),
                isOurs ? timeRound(current, ours, options, "the working tree")
                       : timeRound(other, theirs, options, *options.compare)
            );
        }
        for (const auto& [title, median] : now)
            if (before.contains(title))
                ratios[title].push_back(timeRatio(median, before[title]));
    }

    for (Benchmark& benchmark : benchmarks)
        if (auto paired = ratios.find(benchmark.title()); paired != ratios.end())
            benchmark.change = estimateMedian(paired->second);
    return {};
}

} // namespace

Result<> compareInTurns(
    Workspace& current, Workspace& other, const Options& options, std::vector<Benchmark>& benchmarks
)
{
    for (auto first = benchmarks.begin(); first != benchmarks.end();)
    {
        auto last =
            std::find_if(first, benchmarks.end(), [&](const Benchmark& next) { return next.file != first->file; });
        MOHS_CHECK(compareFile(current, other, options, {first, last}));
        first = last;
    }
    return {};
}

} // namespace mohs
