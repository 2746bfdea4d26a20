#pragma once

#include "project/typescript.h"

namespace mohs
{

/// The snapshot and replay files of the specs in a folder, as the disk has them now. Paths are relative to the root.
Strings listStoredFiles(const Project& project, std::string_view folder);

/// Moves snapshots and replays that lie beside compiled specs to beside their sources, where no build deletes them.
/// Returns whether any file was moved or removed.
Result<bool> moveStoredFilesToSources(
    Project& project, const TypeScriptBuild& build, Strings& notes, Strings& warnings
);

} // namespace mohs
