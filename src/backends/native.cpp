#include "backends/backend.h"

#include "platform/thread.h"

namespace mohs
{

namespace
{

/// A worker's VM, and a deterministic one beside it for the files that turn out to use the simulator.
class Worker
{
public:
    Worker(ModuleCache& modules, const MachineSettings& settings)
        : usual(modules, settings)
    {
    }

    FileResult runFile(const RunnerOptions& options)
    {
        Machine::Outcome outcome = usual.runFile(options);
        if (!outcome.isGivenUp)
            return std::move(outcome.result);
        if (!deterministic)
        {
            // How many files there are must not change where a VM's objects lie.
            MachineSettings settings = usual.settings;
            settings.determinism = Determinism::Addresses;
            settings.runsManyFiles = true;
            deterministic.emplace(usual.modules, settings);
        }
        return deterministic->runFile(options).result;
    }

    void deliverCoverage(const CoverageCounter::Deliver& receive)
    {
        usual.coverage.deliver(receive);
        if (deterministic)
            deterministic->coverage.deliver(receive);
    }

private:
    Machine usual;
    std::optional<Machine> deterministic;
};

} // namespace

Result<> runNative(const Job& job)
{
    const std::vector<PlannedFile>& files = job.suite.files;
    // Files that share a VM run in order on one worker, or what each sees of the others would vary from run to run.
    bool isIsolated = job.suite.isolation == Isolation::File;
    size_t workers = isIsolated ? std::min<size_t>(job.settings.workers, files.size()) : 1;
    bool mayStartAgain = isIsolated && !job.settings.bench && !job.settings.listOnly;
    MachineSettings settings{
        .isolation = job.suite.isolation,
        .globals = job.suite.globals,
        .side = job.suite.side,
        .defersSignals = job.suite.signalBehavior == SignalBehavior::Deferred,
        .memoryMb = job.settings.memoryMb,
        .rules = {job.settings.allowStrayErrors, job.settings.skipEngineTests || job.suite.fallback},
        .runsManyFiles = files.size() > workers,
        .profiles = job.settings.profiles,
        .determinism = mayStartAgain ? Determinism::WhenSimulating : Determinism::None,
        .makeEngine = makeRobloxEngine,
    };
    if (job.settings.bench)
        settings.codegen = job.settings.codegen ? Codegen::AllModules : Codegen::MarkedModules;
    Explorer explorer(job.modules, settings, job.settings.search, job.settings.workers);
    explorer.onProgress = job.showProgress;
    settings.makeExtension = std::bind_front(&Explorer::makeExtension, &explorer);

    auto deliverCoverage = [&](const Module& module, const FileCoverage& hits)
    {
        if (auto compiled = job.modules.compile(job.modules.get(module.path)); *compiled)
            job.deliverCoverage(module.name, CoverageCounter::withDroppedCode(hits, **compiled));
    };
    std::atomic<size_t> next = 0;
    auto work = [&](unsigned /*worker*/)
    {
        Worker worker(job.modules, settings);
        while (!job.isStopping())
        {
            size_t position = next++;
            if (position >= files.size())
                break;
            const PlannedFile& file = files[position];
            job.deliver(position, worker.runFile(job.runnerOptions(file)));
            if (!job.settings.listOnly && file.repetition == 0 && !job.settings.bench)
                job.modules.release(job.modules.inProject(file.path));
        }
        if (job.deliverCoverage)
            worker.deliverCoverage(deliverCoverage);
    };
    runInParallel(static_cast<unsigned>(workers), work);
    if (job.deliverCoverage)
        explorer.deliverCoverage(deliverCoverage);
    return {};
}

Result<std::vector<Json>> evaluateNatively(ModuleCache& modules, const Strings& paths)
{
    std::vector<Json> values;
    if (paths.empty())
        return values;
    Globals globals = modules.project.place ? Globals::Roblox : Globals::Plain;
    Machine machine(modules, {.globals = globals, .runsManyFiles = paths.size() > 1, .makeEngine = makeRobloxEngine});
    for (const std::string& path : paths)
    {
        MOHS_TRY(values.emplace_back(), machine.evaluate(path, 5000));
    }
    return values;
}

} // namespace mohs
