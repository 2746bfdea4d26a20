#include "backends/backend.h"

#include "modules/syntax.h"
#include "platform/hash.h"
#include "platform/system.h"
#include "platform/thread.h"
#include "vm/coverage_counter.h"

namespace mohs
{

namespace
{

Result<> runOnBackend(const Job& job)
{
    switch (job.suite.backend)
    {
    case BackendKind::Native:
        return runNative(job);
    case BackendKind::Cloud:
        return runCloud(job);
    case BackendKind::Studio:
        return runStudio(job);
    case BackendKind::Gargantuan:
        return runGargantuan(job);
    default:
        return runScriptRuntime(job);
    }
}

/// Runs the suite natively, and then again in the engine those files in which a test needs it.
Result<> runWithFallback(const Job& job)
{
    std::mutex mutex;
    std::map<size_t, FileResult> held;
    Job native = job;
    native.deliver = [&](size_t position, FileResult file)
    {
        std::unique_lock lock(mutex);
        if (std::ranges::any_of(file.tests, &TestResult::needsEngine))
        {
            held.emplace(position, std::move(file));
            return;
        }
        lock.unlock();
        job.deliver(position, std::move(file));
    };
    Result<> outcome = runNative(native);

    PlannedSuite again{job.suite.name, *job.suite.fallback, job.suite.isolation, job.suite.place, {}, {}};
    again.style = job.suite.style;
    // A launch of Studio for each file would take minutes.
    if (again.backend == BackendKind::Studio && again.isolation == Isolation::File)
        again.isolation = Isolation::Modules;
    std::vector<size_t> positions;
    for (const auto& [position, file] : held)
    {
        positions.push_back(position);
        again.files.push_back(job.suite.files[position]);
    }

    auto deliver = [&](size_t index, FileResult file)
    {
        held.erase(positions[index]);
        file.fallback = nameOf(again.backend);
        job.deliver(positions[index], std::move(file));
    };
    if (outcome && !held.empty() && !job.isStopping())
    {
        job.note(format(
            "Ran again on the {} backend: {} that needed the engine.",
            nameOf(again.backend),
            counted(held.size(), "file")
        ));
        outcome = runOnBackend(
            {job.modules,
             again,
             job.settings,
             deliver,
             job.isStopping,
             job.deliverCoverage,
             job.deliverUnmeasured,
             job.note}
        );
    }
    for (auto& [position, file] : held)
        job.deliver(position, std::move(file));
    return outcome;
}

Result<> runJob(const Job& job)
{
    bool fallsBack = job.suite.backend == BackendKind::Native && job.suite.fallback && !job.settings.skipEngineTests;
    return fallsBack && !job.settings.listOnly ? runWithFallback(job) : runOnBackend(job);
}

void locateUnfinishedExpects(ModuleCache& modules, FileResult& file)
{
    for (TestResult& test : file.tests)
    {
        for (Failure& failure : test.failures)
        {
            if (!failure.isUnfinishedExpect)
                continue;
            std::string source = modules.sourceOf(modules.inProject(file.path)).value_or("");
            failure.location = {file.path, findUnfinishedExpect(source, test.line).value_or(test.line)};
        }
    }
}

Extent extentOf(const FileResult& file, const PlannedFile& planned, const RunSettings& settings)
{
    if (!planned.lines.empty())
        return Extent::Lines;
    bool stoppedEarly = wasInterrupted() || (settings.bail && file.counts().failed > 0);
    return settings.filters.empty() && !planned.isSearchesOnly && !stoppedEarly ? Extent::Whole : Extent::Part;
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
            std::ignore = runNative({modules, suite, settings, look, [&] { return found || wasInterrupted(); }});
    return found;
}

} // namespace

RunnerOptions Job::runnerOptions(const PlannedFile& file) const
{
    TestSelection selection{
        .filters = settings.filters,
        .lines = file.lines,
        .bail = settings.bail,
        .listOnly = settings.listOnly,
        .focusElsewhere = settings.focusElsewhere,
        .bench = settings.bench,
        .searchesOnly = file.isSearchesOnly,
        .seedShard = file.seedShard,
    };
    // By the path alone, so that a file shuffles the same way whatever else is selected.
    if (settings.shuffleSeed)
        selection.shuffleSeed = stableHash(file.path, *settings.shuffleSeed + (uint64_t{file.repetition} << 32)) >> 34;
    return {
        file.path,
        file.sourceOrPath(),
        settings.timeoutMs,
        file.companions,
        file.jest,
        std::move(selection),
        suite.style == Style::Script,
        suite.isolation == Isolation::Run
    };
}

void runPlan(ModuleCache& modules, const Plan& plan, RunSettings settings, const Judge& judge, Run& run)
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
            file.source = planned.sourceOrPath();
            file.order = planned.order;
            file.repetition = planned.repetition;
            file.isSearchesOnly = planned.isSearchesOnly;
            locateUnfinishedExpects(modules, file);
            if (settings.skipEngineTests)
                file.skipEngineTests();
            if (judge)
                judge(file, extentOf(file, planned, settings));
            run.accept(position, std::move(file));
        };
        Job job{modules, suite, settings, deliver, std::bind_front(&Run::isStopping, &run)};
        job.note = std::bind_front(&Run::addNote, &run);
        job.showProgress = std::bind_front(&Run::showActivity, &run);
        if (run.summary.coverage)
        {
            job.deliverCoverage = std::bind_front(&Run::addCoverage, &run);
            job.deliverUnmeasured = std::bind_front(&Run::addUnmeasured, &run);
        }

        run.startSuite(suite.name, std::string(suite.backendName()), suite.files.size());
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
        if (!coverage.files.contains(name) && !coverage.unmeasured.contains(name))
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
