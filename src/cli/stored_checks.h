#pragma once

#include "plan/inventory.h"
#include "results/snapshot_store.h"

namespace mohs
{

/// Holds one run against the snapshots and replays that the project has stored.
class StoredChecks
{
public:
    StoredChecks(const Project& project, const Inventory& inventory, SnapshotRules rules);

    /// Safe from any thread.
    void judge(FileResult& file, Extent extent);

    /// Writes the snapshots. `coversProject` says that the run answers for the files of specs that are gone, too.
    void finish(bool coversProject, Summary& summary);
    void warnOfReplaysWithoutSpec(Summary& summary) const;

private:
    [[nodiscard]] bool isGone(const std::string& spec) const;

    const Project& project;
    std::set<std::string> specsWithSnapshots;
    std::map<std::string, Strings> replaysBySpec;
    SnapshotStore snapshots;
};

} // namespace mohs
