#include "backends/backend.h"

#include "platform/hash.h"
#include "platform/system.h"
#include "platform/thread.h"
#include "vm/coverage_counter.h"

namespace mohs
{

namespace
{

Result<> runJob(const Job& job)
{
    if (job.suite.backend == BackendKind::Native)
        return runNative(job);
    return fail(
        "the suite \"{}\" needs the {} backend, which Mohs does not have yet", job.suite.name, nameOf(job.suite.backend)
    );
}

/// Loads every native file without running it, to learn whether any has a `.only`.
bool hasFocusAnywhere(ModuleCache& modules, const Plan& plan, RunSettings settings)
{
    std::atomic<bool> found = false;
    settings.listOnly = true;
    auto look = [&](size_t /*position*/, const FileResult& file)
    {
        if (!file.focusLines.empty())
            found = true;
    };
    for (const PlannedSuite& suite : plan.suites)
        if (suite.backend == BackendKind::Native)
            std::ignore = runNative({modules, suite, settings, look, [&] { return found || wasInterrupted(); }, {}});
    return found;
}

} // namespace

Json Job::runnerOptions(const PlannedFile& file) const
{
    Json::Object options = {
        {"path", file.path},
        {"timeoutMs", settings.timeoutMs},
        {"bail", settings.bail},
        {"listOnly", settings.listOnly},
        {"focusElsewhere", settings.focusElsewhere},
    };
    options.insert(options.end(), file.runnerSettings.begin(), file.runnerSettings.end());
    if (settings.filter)
        options.emplace_back("filter", *settings.filter);

    // By the path alone, so that a file shuffles the same way whatever else is selected.
    if (settings.shuffleSeed)
        options.emplace_back(
            "shuffleSeed",
            static_cast<double>(stableHash(file.path, *settings.shuffleSeed + (uint64_t{file.repetition} << 32)) >> 34)
        );

    Json::Array choices;
    for (const std::vector<int>& lines : file.lines)
    {
        Json::Array numbers;
        for (int line : lines)
            numbers.emplace_back(static_cast<double>(line));
        choices.emplace_back(std::move(numbers));
    }
    if (!choices.empty())
        options.emplace_back("lines", std::move(choices));
    return options;
}

void runPlan(ModuleCache& modules, const Plan& plan, RunSettings settings, SnapshotStore& snapshots, Run& run)
{
    if (settings.allowFocused && !settings.listOnly && plan.fileCount() > 1)
        settings.focusElsewhere = hasFocusAnywhere(modules, plan, settings);

    for (const PlannedSuite& suite : plan.suites)
    {
        if (run.isStopping())
            break;

        auto deliver = [&](size_t position, FileResult file)
        {
            const PlannedFile& planned = suite.files[position];
            file.order = planned.order;
            file.repetition = planned.repetition;
            if (settings.skipEngineTests)
                file.skipEngineTests();
            bool stoppedEarly = wasInterrupted() || (settings.bail && file.counts().failed > 0);
            if (!settings.listOnly)
                snapshots.judge(file, !settings.filter && planned.lines.empty() && !stoppedEarly);
            run.accept(position, std::move(file));
        };
        Job job{modules, suite, settings, deliver, std::bind_front(&Run::isStopping, &run), {}};
        if (run.summary.coverage)
            job.deliverCoverage = std::bind_front(&Run::addCoverage, &run);

        run.startSuite(suite.name, std::string(nameOf(suite.backend)), suite.files.size());
        run.finishSuite(runJob(job));
    }
}

void addUnloadedFiles(
    ModuleCache& modules, const std::function<bool(const std::string&)>& counts, unsigned workers, Run& run
)
{
    Coverage& coverage = *run.summary.coverage;
    Strings counted;
    for (const std::string& name : modules.measured)
        if (!coverage.files.contains(name))
            (counts(name) ? counted : coverage.unloaded).push_back(name);

    Strings problems(counted.size());
    auto measure = [&](size_t index)
    {
        auto compiled = modules.compile(modules.inProject(counted[index]));
        if (*compiled)
            run.addCoverage(counted[index], CoverageCounter::withoutHits(**compiled));
        else
            problems[index] = format("coverage cannot count this file: {}", compiled->error().message);
    };
    forEachInParallel(counted.size(), workers, measure);

    // Leaving a file out would flatter the total.
    for (std::string& problem : problems)
        if (!problem.empty())
            (coverage.min ? run.summary.errors : run.summary.warnings).push_back(std::move(problem));
}

} // namespace mohs
