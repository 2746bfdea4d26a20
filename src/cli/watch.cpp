#include "cli/commands.h"

#include "cli/watch_keys.h"
#include "cli/workspace.h"
#include "plan/changes.h"
#include "platform/hash.h"
#include "platform/output.h"
#include "platform/stored_paths.h"
#include "platform/system.h"
#include "platform/watcher.h"
#include "project/discovery.h"

namespace mohs
{

namespace
{

using SuiteFile = std::pair<std::string, std::string>;

/// What lasts from pass to pass.
struct History
{
    std::set<SuiteFile> failing;
    /// The hashes of files as a pass wrote them, so that their events start no other.
    StringMap<uint64_t> written;
};

uint64_t hashOfFile(const std::string& path)
{
    return stableHash(readFile(path).value_or(""));
}

class HistoryReporter final : public Reporter
{
public:
    HistoryReporter(History& history, bool runsWholeFiles)
        : history(history)
        , runsWholeFiles(runsWholeFiles)
    {
    }

    void fileFinished(const SuiteResult& suite, const FileResult& file) override
    {
        if (file.counts().failed > 0)
            history.failing.emplace(suite.name, file.path);
        else if (runsWholeFiles && file.repetition <= 1)
            history.failing.erase({suite.name, file.path});
    }

    Result<> runFinished(const Summary& summary) override
    {
        for (const std::string& path : summary.writtenFiles)
            history.written[path] = hashOfFile(path);
        return {};
    }

private:
    History& history;
    bool runsWholeFiles;
};

class Watch
{
public:
    Watch(const Options& options, std::string folder)
        : options(options)
        , startingFilter(options.filter)
        , folder(std::move(folder))
    {
    }

    int run()
    {
        Result<> opened = reload();
        if (!workspace)
            return refuse(opened.error());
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
            Project::open(folder, options.config, [this](const std::string& path) { watcher.watch(path); })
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
                if (!history.failing.empty() && history.failing.contains({suite.name, file.path}))
                    stillPlanned.emplace(suite.name, file.path);
        history.failing = std::move(stillPlanned);
    }

    [[nodiscard]] bool isOwnWrite(const std::string& path) const
    {
        auto written = history.written.find(path);
        return written != history.written.end() && written->second == hashOfFile(path);
    }

    void onChanges(const Watcher::Activity& activity)
    {
        Project& project = *workspace->project;
        ChangeSet changes;
        Strings cameOrWent;
        bool needsReload = activity.overflowed;
        for (const std::string& path : activity.paths)
        {
            FileKind before = project.tree.kindOf(path);
            FileKind now = inspectFile(path).kind;
            bool isFolder = (before == FileKind::Folder || now == FileKind::Folder) && path::name(path) != ".git" &&
                            path::name(path) != ".mohs" && path::name(path) != kReplayFolder;
            bool isSnapshot = specOfSnapshotFile(path).has_value();
            needsReload |= affectsEverything(project, path);
            // Editors' scratch files, and the reports that a pass writes, end here.
            bool isSource = isLuauFile(path) || path.ends_with(".ts") ||
                            (isModuleFile(path) && (workspace->modules.has(path) || (project.place && before != now)));
            if (!isFolder && !isSnapshot && !isSource)
                continue;

            if (before != now || isFolder)
                cameOrWent.push_back(path);
            if (path::name(path) != "__snapshots__" ? !isSnapshot || !isOwnWrite(path) : now == FileKind::Missing)
                addChange(changes, path::name(path) == "__snapshots__" ? std::string(path::parent(path)) : path);
        }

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
        bool hadPlan = planned.has_value();
        if (!cameOrWent.empty())
            replan();
        if (changes.empty())
            return;

        Plan plan = workspace->plan;
        keepAffected(plan, workspace->modules, workspace->graph, changes);
        if (!planned || !hadPlan)
            runAll();
        else if (plan.fileCount() > 0)
            runPass(std::move(plan), options, &changes, startedAt);
    }

    /// Returns whether to go on.
    bool onAction(WatchKeys::Action action)
    {
        using enum WatchKeys::Action;
        if (action == Filter)
            options.filter = keys.filter().empty() ? std::nullopt : std::optional(keys.filter());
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
                    { return history.failing.contains({suite.name, file.path}); });
        ChangeSet none;
        runPass(std::move(plan), once, &none, monotonicSeconds());
    }

    void runPass(Plan plan, const Options& passOptions, const ChangeSet* changes, double startedAt)
    {
        show(screen.isTerminal() && options.reporter == ReporterKind::Pretty ? "\x1B[2J\x1B[H" : "");
        Reporters extra;
        extra.push_back(std::make_unique<HistoryReporter>(history, options.filter == startingFilter));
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
            if (options.filter)
                run.summary.localNotes.push_back(format("Only tests with \"{}\" in their name ran.", *options.filter));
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
    std::optional<std::string> startingFilter;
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
