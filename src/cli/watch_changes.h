#pragma once

#include "cli/workspace.h"

namespace mohs
{

/// The files that watch mode's passes wrote, whose events must start no other pass.
class OwnWrites
{
public:
    /// Notes the file as it is now, or that it is gone.
    void note(const std::string& path);
    /// Whether it is still as noted. Once it is not, the note is dropped, so that changing it back counts too.
    bool recognise(const std::string& path);

    /// The reports that every pass writes.
    Strings reports;

private:
    StringMap<uint64_t> hashes;
};

/// What a burst of the watcher's events means for a workspace.
struct WatchChanges
{
    ChangeSet changes;
    /// Paths of which the cached listings are out of date.
    Strings cameOrWent;
    bool needsReload = false;
};

/// It must be called before the workspace forgets anything, since it compares with the cached listings.
WatchChanges readWatchChanges(std::set<std::string> paths, const Workspace& workspace, OwnWrites& ownWrites);

} // namespace mohs
