#pragma once

#include "platform/result.h"
#include "results/benchmark.h"
#include "results/coverage.h"
#include "results/file_result.h"

#include <array>

namespace mohs
{

struct ShardInfo
{
    size_t index = 0;
    size_t count = 0;
    /// The same for all the shards of one run.
    std::string fingerprint;
    /// The run as a whole may rightly have no tests, as under `--changed`.
    bool mayBeEmpty = false;
    /// A hash of each snapshot and replay file as the shard found it. They are no part of the fingerprint, since one
    /// shard may write them before the next starts.
    std::map<std::string, std::string> storedFiles;
};

struct RunStart
{
    size_t fileCount = 0;
    std::optional<ShardInfo> shard;
    /// The report may be read back, by `mohs merge` or for its timings.
    bool marksFileEnds = false;
};

struct SnapshotCounts
{
    size_t failed = 0;
    size_t obsolete = 0;
    size_t removed = 0;
    size_t updated = 0;
    size_t written = 0;
    size_t passed = 0;

    static constexpr std::array<std::pair<std::string_view, size_t SnapshotCounts::*>, 6> kFields = {{
        {"failed", &SnapshotCounts::failed},
        {"obsolete", &SnapshotCounts::obsolete},
        {"removed", &SnapshotCounts::removed},
        {"updated", &SnapshotCounts::updated},
        {"written", &SnapshotCounts::written},
        {"passed", &SnapshotCounts::passed},
    }};

    SnapshotCounts& operator+=(const SnapshotCounts& other)
    {
        for (auto [name, field] : kFields)
            this->*field += other.*field;
        return *this;
    }
};

struct SuiteResult
{
    std::string name;
    std::string backend;
    size_t fileCount = 0;
    Counts tests;
    bool focusUsed = false;
    /// Why the backend could not finish.
    std::optional<std::string> error;

    [[nodiscard]] const std::string& backendOf(const FileResult& file) const
    {
        return file.fallback.empty() ? backend : file.fallback;
    }
};

struct Summary
{
    Counts tests;
    Counts files;
    double durationMs = 0;
    size_t cancelledThreads = 0;
    size_t engineTests = 0;
    /// Those that `--skip-engine-tests` turned into skips.
    size_t engineSkips = 0;
    size_t searches = 0;
    SnapshotCounts snapshots;
    std::optional<Coverage> coverage;
    std::vector<Benchmark> benchmarks;
    std::vector<BenchmarkPath> skippedBenchmarks;
    /// The baseline or revision that their changes are against.
    std::string comparedWith;
    Profile profile;
    /// Files that the run wrote or removed in the project, which a watcher must not take for changes.
    Strings writtenFiles;
    /// Those of `ShardInfo::storedFiles` that the shard itself changed, and the ones that it added.
    Strings rewrittenByShard;
    /// What holds for this run alone, such as how it was narrowed. A merge of shards drops these, and keeps `notes`.
    Strings localNotes;
    Strings notes;
    Strings warnings;
    /// Gates that did not hold, such as a minimum of coverage.
    Strings failedGates;
    /// Why the run could not be done or trusted.
    Strings errors;

    [[nodiscard]] Strings allNotes() const
    {
        Strings all = notes;
        all.insert(all.end(), localNotes.begin(), localNotes.end());
        return all;
    }

    /// The one verdict that the process and every reporter give.
    [[nodiscard]] int exitCode() const
    {
        if (!errors.empty())
            return 2;
        return tests.failed > 0 || !failedGates.empty() ? 1 : 0;
    }
};

/// Shows a run. `Run` makes the calls, one at a time and in a stable order.
class Reporter
{
public:
    virtual ~Reporter() = default;

    virtual void runStarted(const RunStart& /*start*/) {}
    virtual void suiteStarted(const SuiteResult& /*suite*/) {}
    virtual void fileFinished(const SuiteResult& suite, const FileResult& file) = 0;
    virtual void suiteFinished(const SuiteResult& /*suite*/) {}
    /// Nothing more is ready for the moment, so what is buffered should be shown.
    virtual void progressed(size_t /*filesDone*/, const Counts& /*tests*/) {}
    /// One test is taking long, and this line says how far it has come.
    virtual void showActivity(const std::string& /*line*/) {}
    /// Fails when the report could not be written whole.
    virtual Result<> runFinished(const Summary& summary) = 0;
};

} // namespace mohs
