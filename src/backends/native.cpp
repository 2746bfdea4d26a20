#include "backends/backend.h"

#include "platform/thread.h"
#include "vm/machine.h"

namespace mohs
{

Result<> runNative(const Job& job)
{
    const std::vector<PlannedFile>& files = job.suite.files;
    // Files that share a VM run in order on one worker, or what each sees of the others would vary from run to run.
    size_t workers = job.suite.isolation == Isolation::File ? std::min<size_t>(job.settings.workers, files.size()) : 1;
    MachineSettings settings{
        .isolation = job.suite.isolation,
        .memoryMb = job.settings.memoryMb,
        .rules = {job.settings.allowStrayErrors, job.settings.skipEngineTests || job.suite.fallback},
        .runsManyFiles = files.size() > workers,
        .profiles = job.settings.profiles,
    };
    if (job.settings.bench)
        settings.codegen = job.settings.codegen ? Codegen::AllModules : Codegen::MarkedModules;

    std::atomic<size_t> next = 0;
    auto work = [&](unsigned /*worker*/)
    {
        Machine machine(job.modules, settings);
        while (!job.isStopping())
        {
            size_t position = next++;
            if (position >= files.size())
                break;
            const PlannedFile& file = files[position];
            job.deliver(position, machine.runFile(file.path, job.runnerOptions(file)));
            if (!job.settings.listOnly && file.repetition == 0 && !job.settings.bench)
                job.modules.release(job.modules.inProject(file.path));
        }
        if (job.deliverCoverage)
            machine.coverage.deliver([&](const Module& module, const FileCoverage& hits)
                                     { job.deliverCoverage(module.name, hits); });
    };
    runInParallel(static_cast<unsigned>(workers), work);
    return {};
}

Result<Json> evaluateNatively(ModuleCache& modules, const std::string& path)
{
    return Machine(modules, {.runsManyFiles = false}).evaluate(path, 5000);
}

} // namespace mohs
