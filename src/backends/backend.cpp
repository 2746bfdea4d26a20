#include "backends/backend.h"

#include "platform/system.h"

namespace mohs
{

namespace
{

Result<> runJob(const Job& job)
{
    if (job.suite.backend == BackendKind::Native)
        return runNative(job);
    return fail(
        "the suite \"{}\" needs the {} backend, which Mohs does not have yet", job.suite.name, nameOf(job.suite.backend)
    );
}

/// Loads every native file without running it, to learn whether any has a `.only`.
bool hasFocusAnywhere(ModuleCache& modules, const Plan& plan, RunSettings settings)
{
    std::atomic<bool> found = false;
    settings.listOnly = true;
    auto look = [&](size_t /*position*/, const FileResult& file)
    {
        if (!file.focusLines.empty())
            found = true;
    };
    for (const PlannedSuite& suite : plan.suites)
        if (suite.backend == BackendKind::Native)
            std::ignore = runNative({modules, suite, settings, look, [&] { return found || wasInterrupted(); }});
    return found;
}

} // namespace

Json Job::runnerOptions(const PlannedFile& file) const
{
    Json::Object options = {
        {"path", file.path},
        {"timeoutMs", settings.timeoutMs},
        {"bail", settings.bail},
        {"listOnly", settings.listOnly},
        {"focusElsewhere", settings.focusElsewhere},
    };
    if (settings.filter)
        options.emplace_back("filter", *settings.filter);

    Json::Array choices;
    for (const std::vector<int>& lines : file.lines)
    {
        Json::Array numbers;
        for (int line : lines)
            numbers.emplace_back(static_cast<double>(line));
        choices.emplace_back(std::move(numbers));
    }
    if (!choices.empty())
        options.emplace_back("lines", std::move(choices));
    return options;
}

void runPlan(ModuleCache& modules, const Plan& plan, RunSettings settings, Run& run)
{
    run.start(plan.fileCount(), {.allowFocused = settings.allowFocused || settings.listOnly, .bail = settings.bail});
    if (settings.allowFocused && !settings.listOnly && plan.fileCount() > 1)
        settings.focusElsewhere = hasFocusAnywhere(modules, plan, settings);

    auto deliver = [&](size_t position, FileResult file) { run.accept(position, std::move(file)); };
    for (const PlannedSuite& suite : plan.suites)
    {
        if (run.isStopping())
            break;
        run.startSuite(suite.name, std::string(nameOf(suite.backend)), suite.files.size());
        run.finishSuite(runJob({modules, suite, settings, deliver, [&] { return run.isStopping(); }}));
    }
}

} // namespace mohs
