#pragma once

#include "platform/result.h"

namespace mohs
{

/// Absolute paths.
struct GitChanges
{
    /// What differs from the merge base, committed or not, with what is untracked and both names of what was renamed.
    Strings changed;
    /// Those of them that were added or removed.
    Strings cameOrWent;
    /// Every file that git knows or would offer to add. Whatever else exists is ignored, and may change unseen.
    Strings visible;
};

/// The top of the work tree that holds `folder`, reached without following links.
Result<std::string> findRepositoryTop(const std::string& folder);

Result<GitChanges> readGitChanges(const std::string& folder, const std::string& reference);

} // namespace mohs
