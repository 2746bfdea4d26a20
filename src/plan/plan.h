#pragma once

#include "plan/jest_config.h"
#include "project/typescript.h"

namespace mohs
{

/// The specs of a project that declares no suites.
constexpr std::string_view kDefaultSpecGlob = "**/*.{spec,test}.{luau,lua}";
constexpr std::string_view kBenchGlob = "**/*.bench.{luau,lua}";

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
    /// Benchmark files, in place of the suites.
    bool benchmarks = false;
    /// What the flags say of the place, which beats the configuration.
    PlaceConfig place;
    bool isContinuousIntegration = false;
};

/// What there is to select from.
struct Inventory
{
    /// The project's files, as discovery gives them.
    Strings files;
    std::vector<JestConfig> jestConfigs;
    std::optional<TypeScriptBuild> typeScript;

    /// The innermost one that has a say in this file.
    [[nodiscard]] const JestConfig* jestConfigFor(const std::string& file) const;
};

struct PlannedFile
{
    /// Relative to the root.
    std::string path;
    /// For each `path:line`, the lines where its test or `describe` may be registered, innermost first.
    /// Empty when the whole file runs.
    std::vector<std::vector<int>> lines;
    /// Other files that the runner loads for it, and what the runner needs to know of them.
    Strings companions;
    Json::Object runnerSettings;
    /// Its place among all files before they were split into shards.
    size_t order = 0;
    /// From 1 under `--repeat`, and otherwise 0.
    unsigned repetition = 0;
    /// Another shard runs the file, and this one only a share of its seeds.
    bool isSearchesOnly = false;
};

struct PlannedSuite
{
    std::string name;
    BackendKind backend = BackendKind::Native;
    Isolation isolation = Isolation::File;
    PlaceConfig place;
    std::vector<PlannedFile> files;
    std::optional<BackendKind> fallback;
};

struct Plan
{
    /// Each has files.
    std::vector<PlannedSuite> suites;
    Strings notes;

    [[nodiscard]] size_t fileCount() const;
    void dropEngineSuites();
    void keepIf(const std::function<bool(const PlannedSuite&, const PlannedFile&)>& isKept);
};

/// Fails when the selection names something unknown, or comes to no file at all.
Result<Plan> makePlan(Project& project, const Inventory& inventory, const Selection& selection);

} // namespace mohs
