#include "cli/commands.h"

#include "cli/output_files.h"
#include "cli/watch_changes.h"
#include "cli/watch_keys.h"
#include "plan/changes.h"
#include "platform/output.h"
#include "platform/stored_paths.h"
#include "platform/system.h"
#include "platform/watcher.h"
#include "project/stored_files.h"

namespace mohs
{

namespace
{

using SuiteFile = std::pair<std::string, std::string>;

/// What lasts from pass to pass.
struct History
{
    std::set<SuiteFile> failing;
    OwnWrites ownWrites;
};

class HistoryReporter final : public Reporter
{
public:
    HistoryReporter(History& history, const Project& project, bool runsWholeFiles)
        : history(history)
        , project(project)
        , runsWholeFiles(runsWholeFiles)
    {
    }

    void fileFinished(const SuiteResult& suite, const FileResult& file) override
    {
        if (file.counts().failed > 0)
            history.failing.emplace(suite.name, file.source);
        else if (runsWholeFiles && file.repetition <= 1)
            history.failing.erase({suite.name, file.source});

        // A search that fails saves a replay.
        if (std::ranges::any_of(
                file.tests, [](const TestResult& test) { return test.search && !test.failures.empty(); }
            ))
            for (const std::string& stored : listStoredFiles(project, path::parent(file.source)))
                if (specOfReplayFile(stored) == file.source)
                    history.ownWrites.note(project.absolute(stored));
    }

    Result<> runFinished(const Summary& summary) override
    {
        for (const std::string& path : summary.writtenFiles)
            history.ownWrites.note(path);
        return {};
    }

private:
    History& history;
    const Project& project;
    bool runsWholeFiles;
};

class Watch
{
public:
    Watch(const Options& options, std::string folder)
        : options(options)
        , startingFilters(options.filters)
        , folder(std::move(folder))
    {
        history.ownWrites.reports = outputFilesOf(options, this->folder);
    }

    int run()
    {
        Result<> opened = reload();
        if (!workspace)
            return refuse(opened.error());
        if (Result<> safe = checkOutputFiles(options, folder, workspace->project.get()); !safe)
            return refuse(safe.error());
        if (planned && workspace->plan.suites.empty())
            return refuse({"every selected suite runs in an engine, which is too slow to watch"});
        runAll();

        for (bool isDone = false; !isDone && !wasInterrupted();)
        {
            Result<Watcher::Activity> activity = watcher.wait();
            if (!activity)
                return refuse(activity.error());
            onChanges(*activity);
            for (char key : withoutEscapeSequences(activity->keys))
                isDone = isDone || !onAction(keys.press(key));
        }
        show("");
        return std::max(lastExitCode, history.failing.empty() ? 0 : 1);
    }

private:
    /// Reads everything afresh. When the configuration is broken, the last good one stays.
    Result<> reload()
    {
        MOHS_TRY(
            auto project,
            Project::find(folder, options.config, [this](const std::string& path) { watcher.watch(path); })
        );
        workspace.emplace(std::move(project), options, folder);
        replan();
        return {};
    }

    void replan()
    {
        planned = workspace->makePlan();
        workspace->plan.dropEngineSuites();
        for (PlannedSuite& suite : workspace->plan.suites)
            suite.fallback.reset();
        workspace->graph.forgetEdges();
        coverPlan(workspace->graph, workspace->modules, workspace->plan);

        std::set<SuiteFile> stillPlanned;
        for (const PlannedSuite& suite : workspace->plan.suites)
            for (const PlannedFile& file : suite.files)
                if (!history.failing.empty() && history.failing.contains({suite.name, file.sourceOrPath()}))
                    stillPlanned.emplace(suite.name, file.sourceOrPath());
        history.failing = std::move(stillPlanned);
    }

    void onChanges(const Watcher::Activity& activity)
    {
        Project& project = *workspace->project;
        auto [changes, cameOrWent, needsReload] = readWatchChanges(activity.paths, *workspace, history.ownWrites);
        needsReload |= activity.overflowed;

        double startedAt = monotonicSeconds();
        Result<> reloaded = needsReload ? reload() : Result<>();
        if (needsReload && reloaded)
        {
            runAll();
            return;
        }
        if (!reloaded)
            show(format(
                "Warning: {}\nThe last good configuration stays in use.\n{}",
                printable(reloaded.error().message),
                prompt()
            ));

        workspace->graph.forget(changes);
        for (const std::string& path : cameOrWent)
            project.tree.forget(path);
        if (!cameOrWent.empty())
            project.aliases.forget();
        // Any edit may mend what kept the last plan from being made.
        bool hadPlan = planned.has_value();
        if (!cameOrWent.empty() || (!hadPlan && !changes.empty()))
            replan();
        if (changes.empty())
            return;

        bool isPlanAffected = affectsPlan(workspace->plan, workspace->modules, workspace->graph, changes);
        if (isPlanAffected && hadPlan && cameOrWent.empty())
            replan();
        if (!planned || !hadPlan || isPlanAffected)
        {
            runAll();
            return;
        }
        Plan plan = workspace->plan;
        keepAffected(plan, workspace->modules, workspace->graph, changes);
        if (plan.fileCount() > 0)
            runPass(std::move(plan), options, &changes, startedAt);
    }

    /// Returns whether to go on.
    bool onAction(WatchKeys::Action action)
    {
        using enum WatchKeys::Action;
        if (action == Filter)
            options.filters = keys.filter().empty() ? Strings() : Strings{keys.filter()};
        if (action == RunAll || action == Filter)
            runAll();
        else if (action == RunFailed || action == UpdateSnapshots)
            runFailed(action == UpdateSnapshots);
        else if (action == Redraw && screen.isTerminal())
            show(prompt());
        return action != Quit;
    }

    void runAll() { runPass(workspace->plan, options, nullptr, monotonicSeconds()); }

    void runFailed(bool updatesSnapshots)
    {
        Options once = options;
        once.update |= updatesSnapshots;
        if (history.failing.empty())
        {
            if (updatesSnapshots)
                runPass(workspace->plan, once, nullptr, monotonicSeconds());
            else
                show(format("No file is failing.\n{}", prompt()));
            return;
        }

        Plan plan = workspace->plan;
        plan.keepIf([&](const PlannedSuite& suite, const PlannedFile& file)
                    { return history.failing.contains({suite.name, file.sourceOrPath()}); });
        ChangeSet none;
        runPass(std::move(plan), once, &none, monotonicSeconds());
    }

    void runPass(Plan plan, const Options& passOptions, const ChangeSet* changes, double startedAt)
    {
        show(screen.isTerminal() && options.reporter == ReporterKind::Pretty ? "\x1B[2J\x1B[H" : "");
        Reporters extra;
        extra.push_back(
            std::make_unique<HistoryReporter>(history, *workspace->project, options.filters == startingFilters)
        );
        auto work = [&](Run& run) -> Result<>
        {
            run.summary.warnings = workspace->project->config.warnings;
            MOHS_CHECK(planned);
            Result<> ran = workspace->execute(std::move(plan), passOptions, changes, run);
            if (size_t others = history.failing.size() - std::min(history.failing.size(), run.summary.files.failed);
                others > 0)
                run.summary.localNotes.push_back(
                    format("Still failing from an earlier pass: {}.", counted(others, "file"))
                );
            if (!options.filters.empty())
                run.summary.localNotes.push_back(
                    format("Only tests with \"{}\" in their name ran.", join(options.filters, "\" or \""))
                );
            return ran;
        };
        lastExitCode = reportRun(passOptions, folder, workspace->project.get(), startedAt, work, std::move(extra));
        show('\n' + prompt());
    }

    [[nodiscard]] std::string prompt() const
    {
        if (screen.isTerminal())
            return watcher.readsKeys() ? keys.prompt() : "Watching.";
        return "Watching.\n";
    }

    /// Replaces the prompt's line.
    void show(std::string_view text)
    {
        screen.write(screen.isTerminal() ? "\r\x1B[K" : "");
        screen.write(text);
        std::ignore = screen.flush();
    }

    Options options;
    Strings startingFilters;
    std::string folder;
    Output screen = Output::standardError();
    Watcher watcher;
    WatchKeys keys;
    std::optional<Workspace> workspace;
    /// Why the workspace has no plan, if it has none.
    Result<> planned;
    History history;
    int lastExitCode = 0;
};

} // namespace

int watchCommand(const Options& options, const std::string& folder)
{
    return Watch(options, folder).run();
}

} // namespace mohs
