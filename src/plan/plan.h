#pragma once

#include "project/project.h"

namespace mohs
{

/// What the user asked to run.
struct Selection
{
    /// Suite names, paths, and `path:line`.
    Strings arguments;
    /// The folder that those paths start from.
    std::string folder;
    std::optional<BackendKind> backend;
    std::optional<Isolation> isolation;
    bool cloud = false;
    bool isContinuousIntegration = false;
};

struct PlannedFile
{
    /// Relative to the root.
    std::string path;
    /// For each `path:line`, the lines where its test or `describe` may be registered, innermost first.
    /// Empty when the whole file runs.
    std::vector<std::vector<int>> lines;
};

struct PlannedSuite
{
    std::string name;
    BackendKind backend = BackendKind::Native;
    Isolation isolation = Isolation::File;
    PlaceConfig place;
    std::vector<PlannedFile> files;
};

struct Plan
{
    /// Each has files.
    std::vector<PlannedSuite> suites;
    Strings notes;

    [[nodiscard]] size_t fileCount() const;
};

/// Fails when the selection names something unknown, or comes to no file at all.
Result<Plan> makePlan(Project& project, const Selection& selection);

} // namespace mohs
