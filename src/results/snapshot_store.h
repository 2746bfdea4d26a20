#pragma once

#include "results/reporter.h"
#include "results/snapshot_file.h"

#include <mutex>
#include <set>

namespace mohs
{

struct SnapshotRules
{
    bool update = false;
    /// Under CI a snapshot that is not stored fails, or a forgotten commit would check nothing.
    bool requireStored = false;
};

/// Compares the snapshots of a run with the stored ones, and writes what changed at its end.
class SnapshotStore
{
public:
    /// `storedFor` names the specs that have a snapshot file, relative to the root.
    SnapshotStore(std::string root, SnapshotRules rules, std::set<std::string> storedFor);

    /// Adds a failure for each snapshot that does not hold. `ranWhole` says that no test of the file was left out, so
    /// that stored keys which no test produced are obsolete. Safe from any thread.
    void judge(FileResult& file, bool ranWhole);

    /// `orphans` are specs that are gone, and whose snapshot files are not.
    void finish(const Strings& orphans, Summary& summary);

private:
    struct Entry
    {
        std::mutex mutex;
        std::optional<Result<Snapshots>> stored;
        /// The keys that this run has set or removed.
        Strings changed;
        /// Keys that this run compared, and keys of tests that did not get to their end.
        std::set<std::string> produced;
        std::set<std::string> spared;
        bool isAllSpared = false;
        SnapshotCounts counts;
    };

    [[nodiscard]] Result<Snapshots> read(const std::string& spec) const;
    std::optional<Failure> compare(Entry& entry, const Snapshot& snapshot) const;
    static void spare(Entry& entry, const FileResult& file, const TestResult& test);
    void settleObsolete(const std::string& spec, Entry& entry, Summary& summary) const;
    /// Gives the `changed` keys their values in `snapshots`, or removes them, and leaves the file's others as they now
    /// are.
    Result<> write(const std::string& spec, const Snapshots& snapshots, const Strings& changed, Summary& summary) const;

    std::string root;
    SnapshotRules rules;
    std::set<std::string> storedFor;
    std::mutex mutex;
    std::map<std::string, Entry> entries;
};

} // namespace mohs
