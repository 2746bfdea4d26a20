#include "results/run.h"

#include "platform/system.h"

#include <algorithm>

namespace mohs
{

Run::Run(Reporters reporters, double startedAt)
    : reporters(std::move(reporters))
    , startedAt(startedAt)
{
}

void Run::start(const RunStart& start, RunRules runRules)
{
    plannedFiles = start.fileCount;
    isShard = start.shard.has_value();
    rules = runRules;
    for (const auto& reporter : reporters)
        reporter->runStarted(start);
}

void Run::startSuite(std::string name, std::string backend, size_t fileCount)
{
    suite = {.name = std::move(name), .backend = std::move(backend), .fileCount = fileCount};
    nextPosition = 0;
    for (const auto& reporter : reporters)
    {
        reporter->suiteStarted(suite);
        reporter->progressed(reportedFiles, summary.tests);
    }
}

void Run::accept(size_t position, FileResult file)
{
    if (!rules.allowFocused)
    {
        for (int line : file.focusLines)
        {
            std::string message =
                format("{}:{}: .only is left in; remove it, or pass --allow-focused", file.path, line);
            file.addFailure("(focus)", std::move(message), line);
        }
    }
    if (rules.bail && file.counts().failed > 0)
        stopping = true;

    std::scoped_lock lock(mutex);
    waiting.emplace(position, std::move(file));
    for (; !waiting.empty() && waiting.begin()->first == nextPosition; ++nextPosition)
        report(waiting.extract(waiting.begin()).mapped());
    for (const auto& reporter : reporters)
        reporter->progressed(reportedFiles + waiting.size(), summary.tests);
}

void Run::report(const FileResult& file)
{
    Counts counts = file.counts();
    ++reportedFiles;
    suite.tests += counts;
    suite.focusUsed |= !file.focusLines.empty();
    summary.tests += counts;
    summary.cancelledThreads += file.cancelledThreads;
    summary.engineTests += static_cast<size_t>(std::ranges::count_if(file.tests, &TestResult::needsEngine));
    summary.engineSkips += file.engineSkips;
    summary.searches += static_cast<size_t>(
        std::ranges::count_if(file.tests, [](const TestResult& test) { return test.search.has_value(); })
    );
    appendNew(summary.notes, file.notes);
    summary.warnings.insert(summary.warnings.end(), file.warnings.begin(), file.warnings.end());
    summary.errors.insert(summary.errors.end(), file.errors.begin(), file.errors.end());
    if (counts.failed > 0)
        summary.files.add(Verdict::Failed);
    else if (counts.total() > 0)
        summary.files.add(counts.passed > 0 ? Verdict::Passed : Verdict::Skipped);

    for (const TestResult& test : file.tests)
        if (test.timing && test.verdict() == Verdict::Passed)
            summary.benchmarks.push_back(
                {file.path,
                 file.scopeNames(test.scope),
                 test.name,
                 suite.backendOf(file),
                 *test.timing,
                 describeSamples(test.timing->samplesNs)}
            );
    if (rules.timesBenchmarks)
        for (const TestResult& test : file.tests)
            if (test.skipped)
                summary.skippedBenchmarks.push_back(benchmarkPath(file.path, file.scopeNames(test.scope), test.name));
    for (const auto& [stack, seconds] : file.profile)
        summary.profile[stack] += seconds;
    if (file.repetition > 0)
        for (const TestResult& test : file.tests)
            repetitions[format("{} › {}", file.path, file.fullName(test, " › "))].add(test.verdict());

    for (const auto& reporter : reporters)
        reporter->fileFinished(suite, file);
}

void Run::finishSuite(const Result<>& outcome)
{
    size_t arrived = nextPosition + waiting.size();
    for (const auto& [position, file] : waiting)
        report(file);
    waiting.clear();

    if (!outcome)
        suite.error = outcome.error().message;
    else if (arrived != suite.fileCount && !isStopping())
        suite.error =
            format("the {} backend gave no result for {}", suite.backend, counted(suite.fileCount - arrived, "file"));
    if (suite.error)
    {
        summary.errors.push_back(*suite.error);
        stopping = true;
    }
    for (const auto& reporter : reporters)
        reporter->suiteFinished(suite);
}

void Run::addCoverage(const std::string& path, const FileCoverage& file)
{
    std::scoped_lock lock(mutex);
    summary.coverage->files[path].merge(file);
}

void Run::addUnmeasured(const std::string& path)
{
    std::scoped_lock lock(mutex);
    summary.coverage->unmeasured.insert(path);
}

void Run::addNote(std::string note)
{
    std::scoped_lock lock(mutex);
    appendNew(summary.notes, {std::move(note)});
}

void Run::showActivity(const std::string& line)
{
    std::scoped_lock lock(mutex);
    for (const auto& reporter : reporters)
        reporter->showActivity(line);
}

void Run::applyCoverageGate()
{
    if (!summary.coverage || !summary.coverage->min || !summary.errors.empty())
        return;

    Tally lines = summary.coverage->lineTally();
    double min = *summary.coverage->min;
    if (isShard)
        summary.localNotes.emplace_back("A shard covers only a part, so `mohs merge` applies the coverage minimum.");
    else if (summary.coverage->files.empty())
        summary.errors.emplace_back(
            "a coverage minimum is set, but no file was measured; check coverage.include and coverage.exclude"
        );
    else if (lines.percent() + 1e-9 < min)
        summary.failedGates.push_back(format(
            "line coverage is {} ({} of {}), below the minimum of {}%",
            lines.percentText(),
            lines.covered,
            lines.total,
            min
        ));
}

void Run::noteFlakyTests()
{
    for (const auto& [name, counts] : repetitions)
        if (counts.failed > 0 && counts.passed > 0)
            summary.localNotes.push_back(
                format("Flaky: {} failed {} of {} runs.", name, counts.failed, counts.total())
            );
}

bool Run::isStopping() const
{
    return stopping || wasInterrupted();
}

Result<> Run::checkNotAllNeedEngine() const
{
    if (summary.engineSkips > 0 && summary.tests.passed == 0 && summary.tests.failed == 0)
        return fail(
            "--skip-engine-tests left no test to run: all of them need the Roblox engine. Without the flag, each "
            "says where"
        );
    return {};
}

int Run::finish()
{
    if (wasInterrupted())
        summary.errors.emplace_back("the run was interrupted; only what had finished is reported");
    if (reportedFiles < plannedFiles)
        summary.localNotes.push_back(
            format("The run stopped early: {} did not run.", counted(plannedFiles - reportedFiles, "file"))
        );
    if (summary.cancelledThreads > 0)
        summary.localNotes.push_back(
            format("Cancelled {} still waiting at the end of a file.", counted(summary.cancelledThreads, "thread"))
        );
    if (summary.engineTests > 0)
        summary.localNotes.push_back(format(
            "The Roblox engine is needed by {} of the failures; --skip-engine-tests skips those, and settings.fallback "
            "runs them there.",
            summary.engineTests
        ));
    applyCoverageGate();
    noteFlakyTests();
    // A merge has the time of its longest shard by now.
    summary.durationMs = std::max(summary.durationMs, (monotonicSeconds() - startedAt) * 1000);

    for (const auto& reporter : reporters)
    {
        if (Result<> written = reporter->runFinished(summary); !written)
            summary.errors.push_back(format("cannot write the report: {}", written.error().message));
    }
    return summary.exitCode();
}

} // namespace mohs
