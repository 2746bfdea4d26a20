#pragma once

#include "cli/options.h"
#include "project/project.h"

namespace mohs
{

/// The absolute paths that `--output`, `--coverage-output` and `--html` name.
Strings outputFilesOf(const Options& options, const std::string& folder);

/// Fails when one of them would replace a source, a configuration, a stored file, an input or another report.
/// `project` is null if it could not be opened.
Result<> checkOutputFiles(const Options& options, const std::string& folder, Project* project);

} // namespace mohs
