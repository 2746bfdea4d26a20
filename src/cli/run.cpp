#include "cli/commands.h"

#include "backends/backend.h"
#include "platform/system.h"

namespace mohs
{

namespace
{

RunSettings settingsFor(const Options& options, const Config& config)
{
    return {
        .filter = options.filter,
        .timeoutMs = options.timeoutMs ? *options.timeoutMs : config.timeoutMs,
        .workers = options.workers.value_or(config.workers ? config.workers : coreCount()),
        .memoryMb = config.memoryMb,
        .allowStrayErrors = options.allowStrayErrors || config.allowStrayErrors,
        .allowFocused = options.allowFocused && !options.forbidOnly,
        .bail = options.bail,
        .listOnly = options.command == Command::List,
    };
}

Result<> runProject(Project& project, const Options& options, const std::string& folder, Run& run)
{
    run.summary.warnings = project.config.warnings;
    MOHS_CHECK(project.loadDotEnv());

    Selection selection{
        .arguments = options.arguments,
        .folder = folder,
        .backend = options.backend,
        .isolation = options.isolation,
        .cloud = options.cloud,
        .isContinuousIntegration = isContinuousIntegration(),
    };
    MOHS_TRY(Plan plan, makePlan(project, selection));
    run.summary.notes = plan.notes;

    ModuleCache modules(project, {});
    runPlan(modules, plan, settingsFor(options, project.config), run);
    if (run.summary.tests.total() > 0 || run.summary.exitCode() != 0 || wasInterrupted())
        return {};
    if (options.filter)
        return fail("no test has \"{}\" in its name; `mohs list` shows the names", *options.filter);
    return fail("the selected files have no tests");
}

} // namespace

int runCommand(const Options& options, double startedAt)
{
    Result<std::string> folder = workingFolder();
    if (!folder)
        return refuse(folder.error());

    // Even a run that cannot start is reported, so that no older report is left to contradict the exit code.
    Result<std::unique_ptr<Project>> project = Project::open(*folder, options.config);
    Result<Reporters> reporters = makeReporters(options, *folder, project ? (*project)->root : *folder);
    if (!reporters)
        return refuse(reporters.error());

    Run run(std::move(*reporters), startedAt);
    Result<> ran = project.and_then([&](const auto& opened) { return runProject(*opened, options, *folder, run); });
    if (!ran)
        run.summary.errors.push_back(ran.error().message);
    return run.finish();
}

} // namespace mohs
