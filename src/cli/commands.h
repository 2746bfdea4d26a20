#pragma once

#include "cli/options.h"
#include "results/run.h"

// Each command returns the process's exit code.
namespace mohs
{

/// `mohs run` and `mohs list`.
int runCommand(const Options& options, double startedAt);

/// The reporters that the flags ask for. `folder` is the working folder, and `root` the project's.
Result<Reporters> makeReporters(const Options& options, const std::string& folder, const std::string& root);

/// Says on stderr why nothing could be done, and returns the exit code for that.
int refuse(const Error& error);

} // namespace mohs
