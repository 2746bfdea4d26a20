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
    /// `storedFor` names the sources that have a snapshot file, relative to the root.
    SnapshotStore(std::string root, SnapshotRules rules, std::set<std::string> storedFor);

    /// Adds a failure for each snapshot that does not hold. Only when the whole file ran are the stored keys that no
    /// test produced obsolete. Safe from any thread.
    void judge(FileResult& file, Extent extent);

    /// `orphans` are specs that are gone, and whose snapshot files are not.
    void finish(const Strings& orphans, Summary& summary);

private:
    struct Entry
    {
        std::mutex mutex;
        std::optional<Result<Snapshots>> stored;
        /// The first value that this run took for each key.
        Snapshots taken;
        /// Keys taken by a test that did not pass, which must stay as they are stored.
        std::set<std::string> withheld;
        /// Keys that may be of tests that did not get to their end.
        std::set<std::string> spared;
        bool isAllSpared = false;
        SnapshotCounts counts;
    };

    [[nodiscard]] Result<Snapshots> read(const std::string& spec) const;
    std::optional<Failure> compare(Entry& entry, const Snapshot& snapshot) const;
    /// For a snapshot whose number may be that of another test of the same name.
    static std::optional<Failure> compareUnnumbered(
        const Entry& entry, const Snapshot& snapshot, const std::string& prefix
    );
    static void judgeFailingTest(const Entry& entry, TestResult& test);
    static void spare(Entry& entry, const FileResult& file, const TestResult& test);
    /// These bring `entry.stored` up to date, and add the keys that they change.
    void settleTaken(const std::string& spec, Entry& entry, Strings& changed, Summary& summary) const;
    void settleObsolete(const std::string& spec, Entry& entry, Strings& changed, Summary& summary) const;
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
