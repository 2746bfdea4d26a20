#include "cli/workspace.h"

#include "cli/advice.h"
#include "cli/sharding.h"
#include "cli/source_lines.h"
#include "cli/stored_checks.h"
#include "plan/coverage_scope.h"
#include "platform/system.h"
#include "project/package_tools.h"
#include "project/stored_files.h"

#include <random>
#include <utility>

namespace mohs
{

namespace
{

/// The skipped test that luau/styles gives a TestEZ spec which declares none.
constexpr std::string_view kNoTests = "(no tests)";

unsigned workersFor(const Options& options, const Config& config)
{
    return options.workers.value_or(config.workers ? config.workers : coreCount());
}

/// Only the native backend can look into every file before it runs any.
Result<> checkFocusIsGlobal(const Plan& plan)
{
    for (const PlannedSuite& suite : plan.suites)
        if (suite.backend != BackendKind::Native && suite.isolation != Isolation::Run && plan.fileCount() > 1)
            return fail(
                "--allow-focused needs --isolation run on the {} backend, so that one host sees every .only",
                nameOf(suite.backend)
            );
    return {};
}

void leaveOutEngineSuites(Plan& plan, Summary& summary)
{
    for (const PlannedSuite& suite : plan.suites)
        if (runsInEngine(suite.backend))
            summary.notes.push_back(format(
                "Not listed: {} of the suite \"{}\", which only an engine can load.",
                counted(suite.files.size(), "file"),
                suite.name
            ));
    plan.dropEngineSuites();
}

std::string simulationNote(const Plan& plan)
{
    std::string_view which =
        std::ranges::all_of(plan.suites, &PlannedSuite::isSimulated) ? "These results" : "Some results";
    return format("{} are simulated: they come from Mohs's own model of the engine, and not from Roblox.", which);
}

/// Which of several `-t` have picked a test. With one, an empty run says as much.
class FilterUse
{
public:
    explicit FilterUse(const Strings& filters)
        : filters(filters)
        , isUsed(filters.size() > 1 ? filters.size() : 0)
    {
    }

    /// Safe from any thread.
    void note(const FileResult& file)
    {
        for (size_t i = 0; i < isUsed.size(); ++i)
        {
            auto isPicked = [&](const TestResult& test) { return contains(file.fullName(test, " "), filters[i]); };
            if (!isUsed[i] && std::ranges::any_of(file.tests, isPicked))
                isUsed[i] = true;
        }
    }

    void warnOfUnused(Summary& summary) const
    {
        for (size_t i = 0; i < isUsed.size(); ++i)
            if (!isUsed[i])
                summary.warnings.push_back(format("no test has \"{}\" in its name", filters[i]));
    }

private:
    const Strings& filters;
    std::vector<std::atomic<bool>> isUsed;
};

} // namespace

Workspace::Workspace(std::unique_ptr<Project> opened, const Options& options, std::string folder)
    : project(std::move(opened))
    , modules(*project, {.optimizationLevel = options.command == Command::Bench ? 2 : 1})
    , graph(modules, workersFor(options, project->config))
    , selection{
          .arguments = options.arguments,
          .folder = std::move(folder),
          .backend = options.backend,
          .isolation = options.isolation,
          .cloud = options.cloud,
          .simulates = options.simulate,
          .benchmarks = options.command == Command::Bench,
          .keepsToFolder = !options.config,
      }
    , movesStoredFiles(options.command != Command::List)
    , measuresCoverage(options.command == Command::Run && (options.wantsCoverage() || project->config.coverage.min))
    , workers(workersFor(options, project->config))
{
    modules.staysWarm = options.watch;
    placeEnvironment = options.environment;
    placeName = options.place;
    if (options.rojoProject)
    {
        rojoProject = path::resolve(selection.folder, *options.rojoProject);
        project->globals = project->config.world.globals.value_or(Globals::Roblox);
    }
}

RunSettings Workspace::settingsFor(const Options& options) const
{
    const Config& config = project->config;
    RunSettings settings{
        .filters = options.filters,
        .timeoutMs = options.timeoutMs ? *options.timeoutMs : config.timeoutMs,
        .workers = workersFor(options, config),
        .memoryMb = config.memoryMb,
        .allowStrayErrors = options.allowStrayErrors || config.allowStrayErrors,
        .skipEngineTests = options.skipEngineTests,
        .allowFocused = (options.allowFocused || options.watch) && !options.forbidOnly,
        .bail = options.bail,
        .listOnly = options.command == Command::List,
        .placeVersion = options.placeVersion,
        .published = options.published,
        .codegen = options.codegen,
        .profiles = options.profile,
        .search = {options.seeds, options.shuffle ? std::nullopt : options.seed, options.exploreSeconds},
    };
    if (selection.benchmarks)
    {
        settings.bench = BenchPace();
        settings.workers = 1;
    }
    if (options.shuffle)
        settings.shuffleSeed = options.seed ? *options.seed : (std::random_device{}() % 999999) + 1;
    return settings;
}

Result<> Workspace::takeInventory()
{
    MOHS_TRY(inventory, Inventory::take(*project));
    if (!inventory.typeScript || !movesStoredFiles)
        return {};
    MOHS_TRY(bool hasMoved, moveStoredFilesToSources(*project, *inventory.typeScript, moveNotes, warnings));
    if (hasMoved)
    {
        MOHS_TRY(inventory, Inventory::take(*project));
    }
    return {};
}

void Workspace::chooseMeasuredFiles()
{
    const std::vector<Glob>& include = project->config.coverage.include;
    Strings files = inventory.filesFor(include);
    SourceMaps maps(*project, inventory);
    modules.measured = measurableFiles(project->config, files, maps);
    for (const Glob& glob : include)
        if (std::ranges::none_of(files, [&](const std::string& file) { return matchesModule(glob, file, maps); }))
            warnings.push_back(format("the glob {} of coverage.include matches no module", glob.pattern()));
}

Result<> Workspace::mapPlace()
{
    PlaceConfig place = selection.place;
    place.inherit(project->config.place);
    project->placeFile = place.hasSavedFile() ? project->absolute(place.file) : "";
    bool hasTree = project->globals != Globals::Plain || selection.simulates;
    for (const SuiteConfig& suite : project->config.suites)
    {
        place.inherit(suite.place);
        hasTree |= suite.world.globals.value_or(Globals::Plain) != Globals::Plain;
    }
    hasTree |= !place.rojo.empty();
    Strings subprojects;
    for (const std::string& file : inventory.files)
        if (isRojoProject(file) && contains(file, "/"))
            subprojects.push_back(file);
    if (!hasTree && subprojects.empty())
        return {};

    std::vector<Glob> globs = knownGlobs({kDefaultSpecGlob, kBenchGlob});
    for (const SuiteConfig& suite : project->config.suites)
        globs.insert(globs.end(), suite.include.begin(), suite.include.end());
    Strings specs = inventory.filesFor(globs);
    std::erase_if(specs, [&](const std::string& file) { return !matchesSpec(globs, file); });
    if (!hasTree)
    {
        project->adoptSubproject(specs, subprojects);
        return {};
    }
    return project->mapPlace(place.rojo.empty() ? "" : project->absolute(place.rojo), specs, subprojects);
}

Result<> Workspace::readJestConfigs()
{
    Strings files;
    if (project->config.readsJestConfigs)
        std::ranges::copy_if(inventory.files, std::back_inserter(files), isJestConfig);
    Result<std::vector<Json>> settings = evaluateNatively(modules, files);
    if (!settings)
    {
        Strings advice = adviseOnInstalling(project->tree, project->root, settings.error().message);
        advice.emplace_back("To run without Jest's configurations, put jest_config = false at the top of mohs.toml.");
        return fail("{}\n{}", settings.error().message, join(advice, "\n"));
    }
    for (size_t i = 0; i < files.size(); ++i)
    {
        MOHS_TRY(JestConfig config, JestConfig::make(*project, files[i], (*settings)[i], warnings));
        inventory.jestConfigs.add(std::move(config));
    }
    return {};
}

Result<> Workspace::makePlan()
{
    plan = {};
    project->forgetPlaceForServers();
    MOHS_CHECK(project->loadDotEnv());
    selection.isContinuousIntegration = project->isContinuousIntegration();
    MOHS_TRY(selection.place, choosePlace(project->config, placeEnvironment, placeName));
    if (!rojoProject.empty())
        selection.place.rojo = rojoProject;

    warnings = project->config.warnings;
    MOHS_CHECK(takeInventory());
    if (measuresCoverage)
        chooseMeasuredFiles();
    MOHS_CHECK(mapPlace());
    MOHS_CHECK(readJestConfigs());
    MOHS_TRY(plan, mohs::makePlan(*project, inventory, selection));
    return {};
}

void Workspace::finishCoverage(const ChangeSet* changes, Run& run)
{
    // A partial run answers for the files that changed, and not for those whose specs it left out.
    bool countsUnloaded = !project->config.coverage.include.empty();
    auto counts = [&](const std::string& name)
    {
        return countsUnloaded && (!changes || changes->touches(project->absolute(name)) ||
                                  changes->touches(project->absolute(inventory.sourceOf(name))));
    };
    addUnloadedFiles(modules, counts, workers, run);
    if (changes)
        run.summary.coverage->unloaded.clear();
    if (changes && run.summary.coverage->files.empty())
        run.summary.coverage->min.reset();
}

Result<> Workspace::execute(Plan part, const Options& options, const ChangeSet* changes, Run& run)
{
    Summary& summary = run.summary;
    summary.notes = part.notes;
    summary.localNotes = std::exchange(moveNotes, {});
    summary.warnings = warnings;
    summary.warnings.insert(summary.warnings.end(), part.warnings.begin(), part.warnings.end());
    RunSettings settings = settingsFor(options);
    if (std::ranges::any_of(part.suites, &PlannedSuite::isSimulated) && !settings.listOnly)
        summary.notes.emplace_back(simulationNote(part));
    if (options.runner)
        summary.notes.emplace_back("--runner is not needed: the runner travels with each task.");
    if (options.profile &&
        std::ranges::any_of(
            part.suites, [](const PlannedSuite& suite) { return suite.backend != BackendKind::Native; }
        ))
        return fail("--profile samples the native backend only");
    if (settings.listOnly)
        leaveOutEngineSuites(part, summary);
    else if (options.allowFocused)
        MOHS_CHECK(checkFocusIsGlobal(part));
    std::optional<ShardRun> shard;
    if (options.shard)
    {
        MOHS_TRY(shard, ShardRun::take(part, *this, options, selection.folder));
    }
    MOHS_CHECK(arrangeFiles(part, options.repeat.value_or(1), settings.shuffleSeed));
    if (settings.shuffleSeed)
        summary.notes.push_back(format("Shuffled; --shuffle --seed {} repeats this order.", *settings.shuffleSeed));
    if (measuresCoverage)
        summary.coverage.emplace().min = options.min ? options.min : project->config.coverage.min;

    run.start(
        {part.fileCount(), shard ? std::optional(shard->info) : std::nullopt, shard.has_value()},
        {settings.allowFocused || settings.listOnly, settings.bail, selection.benchmarks}
    );
    StoredChecks stored(*project, inventory, {options.update, selection.isContinuousIntegration});
    FilterUse filterUse(options.filters);
    SourceMaps maps(*project, inventory);
    Advice advice(*project, inventory, part);
    std::atomic<size_t> emptyFiles = 0;
    auto judge = [&](FileResult& file, Extent extent)
    {
        if (!settings.listOnly)
            stored.judge(file, extent);
        filterUse.note(file);
        advice.note(file);
        if (file.tests.size() == 1 && file.tests[0].skipped && file.tests[0].name == kNoTests)
            ++emptyFiles;
        if (maps.mayExist())
            showSourceOfMessages(maps, file);
        // Baselines know a benchmark by the file that runs.
        if (maps.mayExist() && !selection.benchmarks)
            showSourceOfTests(maps, file);
    };
    runPlan(modules, part, settings, judge, run);
    appendNew(summary.notes, advice.give());

    bool ranToEnd = !settings.listOnly && !run.isStopping();
    bool asksForAll = !selection.benchmarks && selection.arguments.empty() && !part.isNarrowed &&
                      options.filters.empty() && (!shard || shard->info.index == 1);
    stored.finish(asksForAll && !changes && ranToEnd, summary);
    if (asksForAll)
        stored.warnOfReplaysWithoutSpec(summary);
    if (ranToEnd && !shard && !changes && summary.tests.total() > 0)
        filterUse.warnOfUnused(summary);
    if (shard)
        summary.rewrittenByShard = shard->findRewritten(*project);
    if (measuresCoverage)
        finishCoverage(changes, run);
    if (maps.mayExist())
        showSourceOfSummary(maps, summary);

    if (settings.search.onlySeed && summary.searches == 0 && summary.exitCode() == 0 && !shard && !options.watch)
        return fail(
            "--seed picks a seed of Sim.explore or Sim.property, and none ran; to repeat an order it needs --shuffle"
        );
    if (settings.search.onlySeed)
        summary.notes.push_back(format("Only seed {} was tried.", *settings.search.onlySeed));
    // A part of a run may hold only such tests. For shards, the merge judges the whole.
    if (!shard && !changes && !settings.listOnly)
        MOHS_CHECK(run.checkNotAllNeedEngine());
    if (!shard && !changes && emptyFiles > 0 && emptyFiles == summary.tests.total())
        return fail("the selected files have no tests");
    if (summary.tests.total() > 0 || summary.exitCode() != 0 || wasInterrupted() ||
        (settings.listOnly && part.suites.empty()))
        return {};
    if (shard || changes)
    {
        summary.localNotes.emplace_back(
            shard ? "This shard has no tests to run." : "The changes affect no selected test, so none ran."
        );
        return {};
    }
    if (!options.filters.empty())
        return fail("no test has \"{}\" in its name; `mohs list` shows the names", join(options.filters, "\" or \""));
    return fail("the selected files have no tests");
}

} // namespace mohs
