#include "cli/workspace.h"

#include "plan/coverage_scope.h"
#include "platform/hash.h"
#include "platform/stored_paths.h"
#include "platform/system.h"
#include "project/discovery.h"
#include "results/report_reader.h"

#include <random>

namespace mohs
{

namespace
{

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

Result<Timings> readTimings(const std::string& folder, const std::optional<std::string>& name)
{
    if (!name)
        return Timings();
    Result<std::string> text = readTextFile(path::resolve(folder, *name));
    if (!text)
        return fail("cannot read {}: {}", *name, text.error().message);
    MOHS_TRY(StoredReport report, readReport(*text, *name));
    return std::move(report.timings);
}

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
          .benchmarks = options.command == Command::Bench,
      }
    , measuresCoverage(options.command == Command::Run && (options.wantsCoverage() || project->config.coverage.min))
    , workers(workersFor(options, project->config))
{
    modules.staysWarm = options.watch;
    placeEnvironment = options.environment;
    placeName = options.place;
    if (options.rojoProject)
    {
        rojoProject = path::resolve(selection.folder, *options.rojoProject);
        project->globals = project->config.globals.value_or(Globals::Roblox);
    }
}

RunSettings Workspace::settingsFor(const Options& options) const
{
    const Config& config = project->config;
    RunSettings settings{
        .filter = options.filter,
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

Result<Inventory> Workspace::takeInventory()
{
    Inventory inventory;
    MOHS_TRY(inventory.files, discoverFiles(project->tree, project->root));
    MOHS_TRY(inventory.typeScript, TypeScriptBuild::find(*project, inventory.files));
    if (inventory.typeScript)
        inventory.files = inventory.typeScript->withOutputs(inventory.files);
    if (measuresCoverage)
        modules.measured = measurableFiles(project->config, inventory.files);

    PlaceConfig place = selection.place;
    place.inherit(project->config.place);
    for (const SuiteConfig& suite : project->config.suites)
        place.inherit(suite.place);
    if (project->globals == Globals::Roblox || !place.rojo.empty())
    {
        std::vector<Glob> globs = knownGlobs({kDefaultSpecGlob, kBenchGlob});
        for (const SuiteConfig& suite : project->config.suites)
            globs.insert(globs.end(), suite.include.begin(), suite.include.end());
        Strings specs = inventory.files;
        std::erase_if(specs, [&](const std::string& file) { return !matchesAny(globs, file); });
        MOHS_CHECK(project->mapPlace(place.rojo.empty() ? "" : project->absolute(place.rojo), specs));
    }

    warnings = project->config.warnings;
    for (const std::string& file : inventory.files)
    {
        if (!isJestConfig(file))
            continue;
        MOHS_TRY(Json settings, evaluateNatively(modules, file));
        MOHS_TRY(inventory.jestConfigs.emplace_back(), JestConfig::make(*project, file, settings, warnings));
    }
    return inventory;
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
    MOHS_TRY(Inventory inventory, takeInventory());

    snapshotSpecs.clear();
    orphanedSpecs.clear();
    for (const std::string& file : inventory.files)
    {
        std::optional<std::string> spec = file.ends_with(".snap") ? specOfSnapshotFile(file) : std::nullopt;
        if (spec && inspectFile(project->absolute(*spec)).kind == FileKind::Missing)
            orphanedSpecs.push_back(*spec);
        else if (spec)
            snapshotSpecs.insert(*spec);
    }

    MOHS_TRY(plan, mohs::makePlan(*project, inventory, selection));
    return {};
}

Result<std::optional<ShardInfo>> Workspace::takeShard(Plan& part, const Options& options) const
{
    if (!options.shard)
        return std::nullopt;
    MOHS_TRY(Timings timings, readTimings(selection.folder, options.timings));
    // A search that this misses still runs, with all its seeds in the shard that has its file.
    auto maySearch = [&](const std::string& path)
    {
        std::string source = readFile(project->absolute(path)).value_or("");
        return contains(source, "@mohs/sim") && (contains(source, "explore") || contains(source, "property"));
    };
    std::string flags = options.filter.value_or("");
    if (options.seeds || (options.seed && !options.shuffle))
        flags += format("\n{} {}", options.seeds.value_or(0), options.shuffle ? 0 : options.seed.value_or(0));
    uint64_t fingerprint = stableHash(flags, keepShard(part, *options.shard, timings, maySearch));
    return ShardInfo{
        options.shard->index, options.shard->count, format("{:016x}", fingerprint), options.changed.has_value()
    };
}

void Workspace::finishCoverage(const ChangeSet* changes, Run& run)
{
    // A partial run answers for the files that changed, and not for those whose specs it left out.
    bool countsUnloaded = !project->config.coverage.include.empty();
    auto counts = [&](const std::string& name)
    { return countsUnloaded && (!changes || changes->touches(project->absolute(name))); };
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
    summary.warnings = warnings;
    RunSettings settings = settingsFor(options);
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
    MOHS_TRY(std::optional<ShardInfo> shard, takeShard(part, options));
    MOHS_CHECK(arrangeFiles(part, options.repeat.value_or(1), settings.shuffleSeed));
    if (settings.shuffleSeed)
        summary.notes.push_back(format("Shuffled; --shuffle --seed {} repeats this order.", *settings.shuffleSeed));
    if (measuresCoverage)
        summary.coverage.emplace().min = options.min ? options.min : project->config.coverage.min;

    run.start(
        {part.fileCount(), shard, shard.has_value()}, {settings.allowFocused || settings.listOnly, settings.bail}
    );
    SnapshotStore snapshots(project->root, {options.update, selection.isContinuousIntegration}, snapshotSpecs);
    runPlan(modules, part, settings, snapshots, run);

    bool coversProject =
        !selection.benchmarks && selection.arguments.empty() && !options.filter && (!shard || shard->index == 1);
    snapshots.finish(
        coversProject && !changes && !settings.listOnly && !run.isStopping() ? orphanedSpecs : Strings(), summary
    );
    if (measuresCoverage)
        finishCoverage(changes, run);

    if (settings.search.onlySeed && summary.searches == 0 && summary.exitCode() == 0 && !shard && !options.watch)
        return fail(
            "--seed picks a seed of Sim.explore or Sim.property, and none ran; to repeat an order it needs --shuffle"
        );
    if (settings.search.onlySeed)
        summary.notes.push_back(format("Only seed {} was tried.", *settings.search.onlySeed));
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
    if (options.filter)
        return fail("no test has \"{}\" in its name; `mohs list` shows the names", *options.filter);
    return fail("the selected files have no tests");
}

} // namespace mohs
