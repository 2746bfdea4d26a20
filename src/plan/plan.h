#pragma once

#include "project/project.h"

namespace mohs
{

/// The specs of a project that declares no suites.
constexpr std::string_view kDefaultSpecGlob = "**/*.{spec,test}.{luau,lua}";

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
    /// Its place among all files before they were split into shards.
    size_t order = 0;
    /// From 1 under `--repeat`, and otherwise 0.
    unsigned repetition = 0;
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
    void keepIf(const std::function<bool(const PlannedSuite&, const PlannedFile&)>& isKept);
};

/// Fails when the selection names something unknown, or comes to no file at all.
/// `files` are the project's, as discovery gives them.
Result<Plan> makePlan(Project& project, const Strings& files, const Selection& selection);

} // namespace mohs
