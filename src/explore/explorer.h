#pragma once

#include "explore/trial.h"

#include <mutex>

namespace mohs
{

/// What the command line says about seeds.
struct SearchSettings
{
    std::optional<uint64_t> seeds;
    std::optional<uint64_t> onlySeed;
    /// Each search goes on past its own seeds until it has had this long.
    std::optional<double> seconds;
};

/// Serves `@mohs/sim` to the VMs of one suite, and runs the searches that their tests ask for. One search runs at a
/// time, on all workers.
class Explorer
{
public:
    Explorer(ModuleCache& modules, MachineSettings settings, SearchSettings search, unsigned workers);
    ~Explorer();

    std::unique_ptr<Extension> makeExtension(Runtime& runtime);

    /// Gives the verdict of the test that `runtime` has started, which is to hold for its first `seeds` seeds.
    void search(Runtime& runtime, const std::string& fullName, uint64_t seeds);

    void deliverCoverage(const CoverageCounter::Deliver& receive);

    /// Takes a line that says how far a search has come.
    std::function<void(std::string)> onProgress;

    ModuleCache& modules;
    const SearchSettings settings;
    const unsigned workers;

    /// Made when first needed. Each worker may ask for its own.
    TrialRunner& runner(unsigned worker);

private:
    MachineSettings machineSettings;
    std::mutex mutex;
    std::vector<std::unique_ptr<TrialRunner>> runners;
};

} // namespace mohs
