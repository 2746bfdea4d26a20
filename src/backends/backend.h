#pragma once

#include "explore/explorer.h"
#include "plan/plan.h"
#include "platform/json.h"
#include "results/run.h"

#include <functional>

namespace mohs
{

/// How the tests of a run are to be run, wherever they run.
struct RunSettings
{
    Strings filters;
    double timeoutMs = 5000;
    unsigned workers = 1;
    size_t memoryMb = 2048;
    bool allowStrayErrors = false;
    bool skipEngineTests = false;
    bool allowFocused = false;
    bool bail = false;
    /// Collect the tests and report each as skipped.
    bool listOnly = false;
    /// Some file has a `.only`, and focus is global.
    bool focusElsewhere = false;
    std::optional<uint32_t> shuffleSeed;
    std::optional<int64_t> placeVersion;
    /// Cloud tasks take whatever version is newest.
    bool published = false;
    /// Set when benchmarks are to be timed.
    std::optional<BenchPace> bench;
    bool codegen = false;
    bool profiles = false;
    SearchSettings search;
};

/// One suite, handed to a backend.
struct Job
{
    ModuleCache& modules;
    const PlannedSuite& suite;
    const RunSettings& settings;

    /// Takes a file's result, from any thread, with the file's position in the suite.
    std::function<void(size_t, FileResult)> deliver;
    /// Whether to start no further file.
    std::function<bool()> isStopping;
    /// Takes the hits of a measured file, from any thread and as often as there are some.
    std::function<void(const std::string& path, const FileCoverage&)> deliverCoverage;
    std::function<void(const std::string& path)> deliverUnmeasured;
    std::function<void(std::string)> note;
    std::function<void(std::string)> showProgress;

    [[nodiscard]] RunnerOptions runnerOptions(const PlannedFile& file) const;
};

/// A backend delivers a result for every file, or fails with the reason why it could not.
Result<> runNative(const Job& job);
/// Lune or Lute.
Result<> runScriptRuntime(const Job& job);
Result<> runCloud(const Job& job);
Result<> runStudio(const Job& job);
Result<> runGargantuan(const Job& job);

/// The values of modules, such as `jest.config` files, as data. Each has a fresh VM.
Result<std::vector<Json>> evaluateNatively(ModuleCache& modules, const Strings& paths);

/// Holds a file's results against what is stored for it, before they are reported. It is called from any thread.
using Judge = std::function<void(FileResult&, Extent)>;

/// Runs every suite of the plan on its backend.
void runPlan(ModuleCache& modules, const Plan& plan, RunSettings settings, const Judge& judge, Run& run);

/// Adds to the run's coverage the measured files that nothing loaded: with no hits where `counts` holds, and
/// otherwise by name alone.
void addUnloadedFiles(
    ModuleCache& modules, const std::function<bool(const std::string&)>& counts, unsigned workers, Run& run
);

} // namespace mohs
