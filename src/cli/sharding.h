#pragma once

#include "cli/workspace.h"

namespace mohs
{

/// One machine's share of a run, and the proof that `mohs merge` needs of its having run the same code as the others.
class ShardRun
{
public:
    /// Leaves in `plan` the files of the shard that `options` name. `folder` is the working folder.
    static Result<ShardRun> take(Plan& plan, Workspace& workspace, const Options& options, const std::string& folder);

    /// The snapshot and replay files that differ by now from those in `info`.
    [[nodiscard]] Strings findRewritten(const Project& project) const;

    ShardInfo info;

private:
    std::set<std::string> specFolders;
};

} // namespace mohs
