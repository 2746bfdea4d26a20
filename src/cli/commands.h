#pragma once

#include "cli/options.h"
#include "project/project.h"
#include "results/run.h"

// Each command takes the working folder, and returns the process's exit code.
namespace mohs
{

/// `mohs run`, `mohs list` and `mohs bench`.
int runCommand(const Options& options, const std::string& folder, double startedAt);
int watchCommand(const Options& options, const std::string& folder);
int mergeCommand(const Options& options, const std::string& folder, double startedAt);
int initCommand(const Options& options, const std::string& folder);

/// Does `work` under the reporters that the flags ask for, and `extra` ones. Even work that fails at once is reported,
/// so that no older report is left to contradict the exit code. `project` is null if it could not be opened.
int reportRun(
    const Options& options,
    const std::string& folder,
    Project* project,
    double startedAt,
    const std::function<Result<>(Run&)>& work,
    Reporters extra = {}
);

/// Says on stderr why nothing could be done, and returns the exit code for that.
int refuse(const Error& error);

} // namespace mohs
