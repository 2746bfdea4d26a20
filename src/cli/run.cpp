#include "cli/commands.h"

#include "cli/bench.h"
#include "plan/changes.h"

namespace mohs
{

namespace
{

Result<> runSelection(Workspace& workspace, const Options& options, Run& run)
{
    ChangeSet changes;
    if (options.changed)
    {
        const Project& project = *workspace.project;
        MOHS_TRY(Strings paths, changedSince(project, workspace.inventory, *options.changed, changes));
        bool keepsAll =
            std::ranges::any_of(paths, [&](const std::string& path) { return affectsEverything(project, path); }) ||
            affectsPlan(workspace.plan, workspace.modules, workspace.graph, changes);
        if (!keepsAll)
            keepAffected(workspace.plan, workspace.modules, workspace.graph, changes);
    }
    // Only benchmarks need the plan afterwards.
    Plan plan = options.command == Command::Bench ? workspace.plan : std::move(workspace.plan);
    return workspace.execute(std::move(plan), options, options.changed ? &changes : nullptr, run);
}

Result<> runWorkspace(Workspace& workspace, const Options& options, Run& run)
{
    run.summary.warnings = workspace.project->config.warnings;
    MOHS_CHECK(workspace.makePlan());
    auto work = [&] { return runSelection(workspace, options, run); };
    return options.command == Command::Bench ? runBenchmarks(workspace, options, run, work) : work();
}

} // namespace

int runCommand(const Options& options, const std::string& folder, double startedAt)
{
    Result<std::unique_ptr<Project>> project = Project::find(folder, options.config);
    std::optional<Workspace> workspace;
    if (project)
        workspace.emplace(std::move(*project), options, folder);

    auto work = [&](Run& run)
    { return workspace ? runWorkspace(*workspace, options, run) : tl::unexpected(project.error()); };
    return reportRun(options, folder, workspace ? workspace->project.get() : nullptr, startedAt, work);
}

} // namespace mohs
