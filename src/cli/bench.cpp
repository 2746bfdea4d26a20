#include "cli/bench.h"

#include "platform/native.h"
#include "platform/system.h"
#include "project/checkout.h"
#include "results/baseline.h"
#include "results/renames.h"

#include <algorithm>

namespace mohs
{

namespace
{

std::string baselineName(const std::string& name)
{
    return format("baselines/{}.json", name);
}

Result<Baseline> readBaseline(const Project& project, const std::string& name, bool mayBeMissing)
{
    std::string file = ".mohs/" + baselineName(name);
    if (inspectFile(project.absolute(file)).kind == FileKind::Missing)
        return mayBeMissing ? Result<Baseline>()
                            : fail("there is no baseline \"{0}\"; `mohs bench --save-baseline {0}` makes it", name);
    Result<Baseline> baseline = readTextFile(project.absolute(file)).and_then(Baseline::parse);
    return baseline ? baseline : fail("cannot read {}: {}", file, baseline.error().message);
}

std::string conditionsOf(const Benchmark& benchmark, const Options& options)
{
    static const std::string machine = describeMachine();
    return format("{}{} on {}", benchmark.backend, options.codegen ? " with --codegen" : "", machine);
}

/// Those of `before` that this run would have timed or skipped, if they were still there.
std::vector<BenchmarkPath> findRemoved(
    std::vector<BenchmarkPath> before, const Workspace& workspace, const Options& options, const Summary& summary
)
{
    std::set<BenchmarkPath> present(summary.skippedBenchmarks.begin(), summary.skippedBenchmarks.end());
    for (const Benchmark& benchmark : summary.benchmarks)
        present.insert(benchmark.path());
    std::set<std::string> wholeFiles;
    for (const PlannedSuite& suite : workspace.plan.suites)
        for (const PlannedFile& file : suite.files)
            if (file.lines.empty())
                wholeFiles.insert(file.path);

    Project& project = *workspace.project;
    auto isSelected = [&](const BenchmarkPath& path)
    {
        std::string fullName = join(Strings(path.begin() + 1, path.end()), " ");
        auto picks = [&](const std::string& filter) { return contains(fullName, filter); };
        return (wholeFiles.contains(path[0]) || !project.tree.isFile(project.absolute(path[0]))) &&
               (options.filters.empty() || std::ranges::any_of(options.filters, picks));
    };
    std::erase_if(before, [&](const BenchmarkPath& path) { return present.contains(path) || !isSelected(path); });
    return before;
}

std::string titlesOf(const std::vector<BenchmarkPath>& paths)
{
    Strings titles;
    for (const BenchmarkPath& path : paths)
        titles.push_back(join(path, " › "));
    return join(titles, ", ");
}

/// Finds each benchmark among those of the other side, under its own name or one of the `removed`.
Counterparts pairBenchmarks(
    const std::vector<BenchmarkPath>& before,
    std::vector<BenchmarkPath> removed,
    const Options& options,
    Summary& summary
)
{
    std::set<BenchmarkPath> known(before.begin(), before.end());
    Counterparts counterparts;
    std::vector<BenchmarkPath> added;
    for (const Benchmark& benchmark : summary.benchmarks)
    {
        BenchmarkPath path = benchmark.path();
        if (known.contains(path))
            counterparts[path] = path;
        else
            added.push_back(std::move(path));
    }
    // A file with a failure has no timings, so its benchmarks only seem to be gone.
    if (summary.tests.failed > 0)
        return counterparts;

    Renames renames = findRenames(std::move(added), std::move(removed));
    for (const auto& [path, oldPath] : renames.oldPaths)
    {
        counterparts[path] = oldPath;
        summary.notes.push_back(format("Renamed: {} is compared with {}.", titlesOf({path}), titlesOf({oldPath})));
    }
    if (renames.removed.empty())
        return counterparts;

    std::string gone = format("{} has benchmarks that are gone: {}", summary.comparedWith, titlesOf(renames.removed));
    if (options.maxRegression && !renames.added.empty())
        summary.errors.push_back(format(
            "{}. The gate cannot tell whether they were renamed to these new ones: {}. Rename one thing at a time, and "
            "remove and add in separate changes",
            gone,
            titlesOf(renames.added)
        ));
    else
        summary.warnings.push_back(gone);
    return counterparts;
}

void compareWithBaseline(const Baseline& baseline, const Workspace& workspace, const Options& options, Summary& summary)
{
    std::vector<BenchmarkPath> removed = findRemoved(baseline.paths(), workspace, options, summary);
    std::erase_if(removed, [&](const BenchmarkPath& path) { return baseline.find(path)->isGone; });
    Counterparts counterparts = pairBenchmarks(baseline.paths(), std::move(removed), options, summary);

    std::set<std::string> warnings;
    for (Benchmark& benchmark : summary.benchmarks)
    {
        auto counterpart = counterparts.find(benchmark.path());
        if (counterpart == counterparts.end())
            continue;
        const Baseline::Entry* before = baseline.find(counterpart->second);
        benchmark.change = ratioOfEstimates(benchmark.shape.median, estimateMedian(before->samplesNs));
        if (std::string now = conditionsOf(benchmark, options); now != before->conditions)
            warnings.insert(format("the baseline is from {}, and this run is {}", before->conditions, now));
    }
    summary.warnings.insert(summary.warnings.end(), warnings.begin(), warnings.end());
}

Result<> compareWithRevision(Workspace& revision, Workspace& workspace, const Options& options, Summary& summary)
{
    MOHS_TRY(std::vector<BenchmarkPath> before, findBenchmarks(workspace, revision, options));
    Counterparts counterparts =
        pairBenchmarks(before, findRemoved(before, workspace, options, summary), options, summary);
    return compareInTurns(workspace, revision, options, counterparts, summary.benchmarks);
}

Result<> saveBaseline(const Workspace& workspace, const Options& options, Summary& summary)
{
    const Project& project = *workspace.project;
    const std::string& name = *options.saveBaseline;
    if (summary.exitCode() != 0)
    {
        summary.notes.push_back(format("The baseline \"{}\" was not saved, since the run failed.", name));
        return {};
    }
    // Another run may have saved to it since this one began.
    FolderLock lock(project.root);
    MOHS_TRY(Baseline baseline, readBaseline(project, name, true));
    for (const BenchmarkPath& path : findRemoved(baseline.paths(), workspace, options, summary))
        baseline.markGone(path);
    for (const Benchmark& benchmark : summary.benchmarks)
        baseline.put(benchmark, conditionsOf(benchmark, options));
    MOHS_TRY(std::string file, project.statePath(baselineName(name)));
    if (Result<> written = writeFileAtomically(file, baseline.serialize()); !written)
        return fail("cannot write {}: {}", project.relative(file), written.error().message);
    summary.notes.push_back(format("Saved the baseline \"{}\".", name));
    return {};
}

/// For a run that has neither a timing nor a failure.
Result<> checkMayTimeNothing(const Workspace& workspace, const Options& options, const Summary& summary)
{
    if (options.changed && (workspace.plan.suites.empty() || !options.maxRegression))
        return {};
    if (options.maxRegression)
        return fail("no benchmark was timed, so the gate checks nothing");
    if (!options.filters.empty())
        return fail("no benchmark that runs has \"{}\" in its name", join(options.filters, "\" or \""));
    if (summary.tests.skipped == 0)
        return fail("no benchmark was selected; call bench(name, body) in a *.bench.luau file");
    return {};
}

void applyGate(double percent, Summary& summary)
{
    for (const BenchmarkPath& path : summary.skippedBenchmarks)
        summary.notes.push_back(format("Not gated: {}, which is skipped.", titlesOf({path})));
    if (std::ranges::none_of(summary.benchmarks, [](const Benchmark& each) { return each.change.has_value(); }))
        summary.errors.push_back(
            format("{} has none of these benchmarks, so the gate checks nothing", summary.comparedWith)
        );
    for (const Benchmark& benchmark : summary.benchmarks)
    {
        if (!benchmark.change)
            summary.notes.push_back(format("Not gated: {}, which {} lacks.", benchmark.title(), summary.comparedWith));
        else if (!benchmark.change->isConfident)
            summary.errors.push_back(
                format("{} needs at least 6 samples on both sides to be gated", benchmark.title())
            );
        else if (benchmark.change->low > 1 + (percent / 100))
            summary.failedGates.push_back(format(
                "{} is slower than {} by {}, past the limit of {}%",
                benchmark.title(),
                summary.comparedWith,
                changeText(*benchmark.change),
                percent
            ));
    }
}

/// The same project at another revision, with all its benchmarks planned.
Result<std::unique_ptr<Workspace>> openRevision(const Checkout& checkout, const Project& project, Options options)
{
    std::string root = checkout.counterpartOf(project.root);
    std::optional<std::string> config;
    if (options.config)
        config = checkout.counterpartOf(project.configFile);
    if (options.rojoProject)
    {
        MOHS_TRY(std::string folder, workingFolder());
        options.rojoProject = checkout.counterpartOf(path::resolve(folder, *options.rojoProject));
    }
    options.arguments.clear();
    MOHS_TRY(std::unique_ptr<Project> opened, Project::open(root, config));
    auto workspace = std::make_unique<Workspace>(std::move(opened), options, root);
    MOHS_CHECK(workspace->makePlan());
    return workspace;
}

} // namespace

Result<> runBenchmarks(Workspace& workspace, const Options& options, Run& run, const std::function<Result<>()>& measure)
{
    // Whatever can be refused is, before minutes go into timings.
    const Project& project = *workspace.project;
    MOHS_TRY(Baseline before, options.baseline ? readBaseline(project, *options.baseline, false) : Baseline());
    MOHS_CHECK(options.saveBaseline ? readBaseline(project, *options.saveBaseline, true) : Baseline());
    MOHS_TRY(
        std::unique_ptr<Checkout> checkout, options.compare ? Checkout::make(project.root, *options.compare) : nullptr
    );
    Result<std::unique_ptr<Workspace>> revision = checkout ? openRevision(*checkout, project, options) : nullptr;
    if (!revision)
        return fail("in {}: {}", options.compare.value_or(""), revision.error().message);

    MOHS_CHECK(measure());
    Summary& summary = run.summary;
    if (summary.benchmarks.empty() && summary.exitCode() == 0 && !wasInterrupted())
        return checkMayTimeNothing(workspace, options, summary);
    if (summary.benchmarks.empty() || wasInterrupted())
        return {};

    summary.comparedWith = options.compare.value_or(options.baseline.value_or(""));
    if (options.baseline)
        compareWithBaseline(before, workspace, options, summary);
    if (*revision)
        MOHS_CHECK(compareWithRevision(**revision, workspace, options, summary));
    if (options.maxRegression && !wasInterrupted())
        applyGate(*options.maxRegression, summary);
    return options.saveBaseline && !wasInterrupted() ? saveBaseline(workspace, options, summary) : Result<>();
}

} // namespace mohs
