#include "cli/bench.h"

#include "platform/native.h"
#include "platform/system.h"
#include "project/checkout.h"
#include "results/baseline.h"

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

void compareWithBaseline(const Baseline& baseline, const Options& options, Summary& summary)
{
    std::set<std::string> warnings;
    for (Benchmark& benchmark : summary.benchmarks)
    {
        const Baseline::Entry* before = baseline.find(benchmark);
        if (!before)
            continue;
        benchmark.change = ratioOfEstimates(benchmark.shape.median, estimateMedian(before->samplesNs));
        if (std::string now = conditionsOf(benchmark, options); now != before->conditions)
            warnings.insert(format("the baseline is from {}, and this run is {}", before->conditions, now));
    }
    summary.warnings.insert(summary.warnings.end(), warnings.begin(), warnings.end());
}

Result<> saveBaseline(const Project& project, const Options& options, Summary& summary)
{
    const std::string& name = *options.saveBaseline;
    if (summary.exitCode() != 0)
    {
        summary.notes.push_back(format("The baseline \"{}\" was not saved, since the run failed.", name));
        return {};
    }
    // Another run may have saved to it since this one began.
    FolderLock lock(project.root);
    MOHS_TRY(Baseline baseline, readBaseline(project, name, true));
    for (const Benchmark& benchmark : summary.benchmarks)
        baseline.put(benchmark, conditionsOf(benchmark, options));
    MOHS_TRY(std::string file, project.statePath(baselineName(name)));
    if (Result<> written = writeFileAtomically(file, baseline.serialize()); !written)
        return fail("cannot write {}: {}", project.relative(file), written.error().message);
    summary.notes.push_back(format("Saved the baseline \"{}\".", name));
    return {};
}

void applyGate(double percent, Summary& summary)
{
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
    if (summary.benchmarks.empty() && summary.exitCode() == 0 && summary.tests.skipped == 0 && !options.changed &&
        !wasInterrupted())
        return fail("no benchmark was selected; call bench(name, body) in a *.bench.luau file");
    if (summary.benchmarks.empty() || wasInterrupted())
        return {};

    summary.comparedWith = options.compare.value_or(options.baseline.value_or(""));
    if (options.baseline)
        compareWithBaseline(before, options, summary);
    if (*revision)
        MOHS_CHECK(compareInTurns(workspace, **revision, options, summary.benchmarks));
    if (options.maxRegression && !wasInterrupted())
        applyGate(*options.maxRegression, summary);
    return options.saveBaseline && !wasInterrupted() ? saveBaseline(project, options, summary) : Result<>();
}

} // namespace mohs
