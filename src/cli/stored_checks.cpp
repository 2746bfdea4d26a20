#include "cli/stored_checks.h"

#include "platform/stored_paths.h"
#include "results/unused_replays.h"

namespace mohs
{

namespace
{

std::set<std::string> specsOfSnapshots(const Strings& storedFiles)
{
    std::set<std::string> specs;
    for (const std::string& file : storedFiles)
        if (std::optional<std::string> spec = specOfSnapshotFile(file))
            specs.insert(std::move(*spec));
    return specs;
}

} // namespace

StoredChecks::StoredChecks(const Project& project, const Inventory& inventory, SnapshotRules rules)
    : project(project)
    , specsWithSnapshots(specsOfSnapshots(inventory.storedFiles))
    , snapshots(project.root, rules, specsWithSnapshots)
{
    for (const std::string& file : inventory.storedFiles)
        if (std::optional<std::string> spec = specOfReplayFile(file))
            replaysBySpec[*spec].push_back(file);
}

bool StoredChecks::isGone(const std::string& spec) const
{
    return inspectFile(project.absolute(spec)).kind == FileKind::Missing;
}

void StoredChecks::judge(FileResult& file, Extent extent)
{
    snapshots.judge(file, extent);
    auto replays = replaysBySpec.find(file.source);
    if (replays != replaysBySpec.end() && extent == Extent::Whole && file.repetition <= 1)
        std::ranges::move(warnOfUnusedReplays(file, replays->second), std::back_inserter(file.warnings));
}

void StoredChecks::finish(bool coversProject, Summary& summary)
{
    Strings orphans;
    for (const std::string& spec : specsWithSnapshots)
        if (coversProject && isGone(spec))
            orphans.push_back(spec);
    snapshots.finish(orphans, summary);
}

void StoredChecks::warnOfReplaysWithoutSpec(Summary& summary) const
{
    for (const auto& [spec, replays] : replaysBySpec)
    {
        if (!isGone(spec))
            continue;
        for (const std::string& replay : replays)
            summary.warnings.push_back(format(
                "the replay {} is not tried, since {} is gone; move and rename it with its spec, or delete it",
                replay,
                spec
            ));
    }
}

} // namespace mohs
