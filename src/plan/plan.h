#pragma once

#include "modules/runner_options.h"
#include "plan/inventory.h"

#include <set>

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
    bool simulates = false;
    /// Benchmark files, in place of the suites.
    bool benchmarks = false;
    /// Without arguments, only the files under `folder` run, if there are any.
    bool keepsToFolder = false;
    /// What the flags say of the place, which beats the configuration.
    PlaceConfig place;
    bool isContinuousIntegration = false;
};

struct PlannedFile
{
    /// Relative to the root.
    std::string path;
    /// For each `path:line`, the lines where its test or `describe` may be registered, innermost first.
    /// Empty when the whole file runs.
    std::vector<std::vector<int>> lines;
    /// What it is compiled from, or empty.
    std::string source;
    Companions companions;
    std::optional<Json::Object> jest;
    /// Its place among all files before they were split into shards.
    size_t order = 0;
    /// From 1 under `--repeat`, and otherwise 0.
    unsigned repetition = 0;
    /// Another shard runs the file, and this one only a share of its seeds.
    bool isSearchesOnly = false;
    SeedShard seedShard;

    /// The file beside which its snapshots and replays are kept.
    [[nodiscard]] const std::string& sourceOrPath() const { return source.empty() ? path : source; }
};

struct PlannedSuite
{
    std::string name;
    BackendKind backend = BackendKind::Native;
    Isolation isolation = Isolation::File;
    PlaceConfig place;
    std::vector<PlannedFile> files;
    std::optional<BackendKind> fallback;
    // These three concern the native backend alone.
    Globals globals = Globals::Plain;
    Side side = Side::Server;
    SignalBehavior signalBehavior = SignalBehavior::Immediate;

    Style style = Style::Spec;
    /// Relative to the root, and as the configuration spells them.
    Strings setup;

    [[nodiscard]] bool isSimulated() const { return backend == BackendKind::Native && globals == Globals::Simulated; }
    /// As reports give it.
    [[nodiscard]] std::string_view backendName() const { return isSimulated() ? "simulated" : nameOf(backend); }
};

struct Plan
{
    /// Each has files.
    std::vector<PlannedSuite> suites;
    /// The modules that were run to make the plan, such as a `jest.config`.
    Strings configModules;
    Strings notes;
    Strings warnings;
    /// The working folder has left files out.
    bool isNarrowed = false;

    [[nodiscard]] size_t fileCount() const;
    [[nodiscard]] std::set<std::string> paths() const;
    void dropEngineSuites();
    void keepIf(const std::function<bool(const PlannedSuite&, const PlannedFile&)>& isKept);
};

/// Fails when the selection names something unknown, or comes to no file at all.
Result<Plan> makePlan(Project& project, const Inventory& inventory, const Selection& selection);

} // namespace mohs
