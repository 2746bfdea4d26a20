#pragma once

#include "results/reporter.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace mohs
{

using Reporters = std::vector<std::unique_ptr<Reporter>>;

struct RunRules
{
    bool allowFocused = false;
    bool bail = false;
    bool timesBenchmarks = false;
};

/// The state of one run. Backends hand it files from any thread and in any order; it puts them in order, settles their
/// verdicts, keeps the totals and tells the reporters.
class Run
{
public:
    /// `startedAt` is on the monotonic clock.
    Run(Reporters reporters, double startedAt);

    void start(const RunStart& start, RunRules rules);
    void startSuite(std::string name, std::string backend, size_t fileCount);
    /// `position` is the file's place in its suite, from 0.
    void accept(size_t position, FileResult file);
    /// Files that never arrived make the run an error, unless it was stopping.
    void finishSuite(const Result<>& outcome);

    /// Safe from any thread. `summary.coverage` must be set.
    void addCoverage(const std::string& path, const FileCoverage& file);
    void addUnmeasured(const std::string& path);
    void addNote(std::string note);
    void showActivity(const std::string& line);

    /// True after Ctrl-C, a backend's error, or a failure under `--bail`: start no more files.
    [[nodiscard]] bool isStopping() const;

    /// Fails when tests were skipped for want of the engine, and no other ran.
    [[nodiscard]] Result<> checkNotAllNeedEngine() const;

    /// Writes the summary and returns the exit code.
    int finish();

    Summary summary;

private:
    void report(const FileResult& file);
    void applyCoverageGate();
    void noteFlakyTests();

    Reporters reporters;
    double startedAt;
    RunRules rules;
    size_t plannedFiles = 0;
    size_t reportedFiles = 0;
    bool isShard = false;
    /// Under `--repeat`: each test's verdicts, by file and full name.
    std::map<std::string, Counts> repetitions;
    std::atomic<bool> stopping = false;

    std::mutex mutex;
    SuiteResult suite;
    size_t nextPosition = 0;
    std::map<size_t, FileResult> waiting;
};

} // namespace mohs
