#include "cli/commands.h"

#include "cli/output_files.h"
#include "platform/path.h"
#include "report/bench_reports.h"
#include "report/coverage_reports.h"
#include "report/reporters.h"

namespace mohs
{

namespace
{

std::unique_ptr<Reporter> makeChosenReporter(const Options& options, Output output, const ReportSettings& settings)
{
    if (options.command == Command::List)
        return makeListReporter(std::move(output), options.reporter == ReporterKind::Json);
    switch (options.reporter)
    {
    case ReporterKind::Json:
        return makeJsonReporter(std::move(output));
    case ReporterKind::Junit:
        return makeJunitReporter(std::move(output));
    case ReporterKind::Github:
        return makeGithubReporter(std::move(output), settings);
    default:
        return makePrettyReporter(std::move(output), settings);
    }
}

/// Nothing for stdout.
Result<std::optional<std::string>> coverageFileFor(
    const Options& options, const std::string& folder, const Project* project
)
{
    if (options.coverageOutput)
        return path::resolve(folder, *options.coverageOutput);
    if (options.coverageFormat == CoverageFormat::Html && project)
        return project->statePath("coverage.html");
    return std::nullopt;
}

Render coverageRenderer(CoverageFormat format, const std::string& root)
{
    return [format, root](const Summary& summary) -> std::optional<std::string>
    {
        if (!summary.coverage)
            return std::nullopt;
        Sources sources(root);
        return format == CoverageFormat::Html ? coverageHtml(*summary.coverage, sources)
                                              : coverageLcov(*summary.coverage);
    };
}

using Documents = std::vector<std::pair<std::string, Render>>;

Result<Documents> documentsFor(const Options& options, const std::string& folder, const Project* project)
{
    Documents documents;
    if (options.html)
        documents.emplace_back(path::resolve(folder, *options.html), benchmarkPage);
    if (options.profile && project)
    {
        MOHS_TRY(std::string stem, project->statePath("profile"));
        documents.emplace_back(stem + ".html", [](const Summary& summary) { return flameGraphPage(summary.profile); });
        documents.emplace_back(
            stem + ".speedscope.json", [](const Summary& summary) { return speedscopeJson(summary.profile); }
        );
    }
    return documents;
}

/// A stream gets the report as it grows. A file gets it at the end, so that it never holds half of one.
Result<> addReporterTo(
    const std::string& file, const Options& options, const ReportSettings& settings, Reporters& reporters
)
{
    if (isStream(file))
    {
        MOHS_TRY(Output output, Output::toStream(file));
        reporters.push_back(makeChosenReporter(options, std::move(output), settings));
        return {};
    }
    MOHS_CHECK(makeFolders(std::string(path::parent(file))));
    auto text = std::make_shared<std::string>();
    reporters.push_back(makeChosenReporter(options, Output::toString(text), settings));
    reporters.push_back(makeFileReporter(file, [text](const Summary& /*summary*/) { return std::move(*text); }));
    return {};
}

Result<> addReporters(const Options& options, const std::string& folder, const Project* project, Reporters& reporters)
{
    ReportSettings settings{project ? project->root : folder, !options.noColor, options.verbose};
    MOHS_TRY(std::optional<std::string> coverageFile, coverageFileFor(options, folder, project));
    MOHS_TRY(Documents documents, documentsFor(options, folder, project));
    bool mayMeasure =
        options.wantsCoverage() || options.command == Command::Merge || (project && project->config.coverage.min);
    bool writesCoverage = mayMeasure && options.coverageFormat != CoverageFormat::Table;
    // First, so that the others can report a failure to write it.
    if (writesCoverage)
        reporters.push_back(makeFileReporter(coverageFile, coverageRenderer(options.coverageFormat, settings.root)));
    reporters.push_back(makeTimelineReporter());
    for (auto& [file, render] : documents)
    {
        settings.documents.push_back(path::relative(file, folder));
        reporters.push_back(makeFileReporter(file, std::move(render)));
    }
    if (writesCoverage && coverageFile)
        settings.coverageFile = path::relative(*coverageFile, folder);

    // A tracefile takes stdout for itself.
    Output output = writesCoverage && !coverageFile ? Output::standardError() : Output::standardOutput();
    if (!options.output)
        reporters.push_back(makeChosenReporter(options, std::move(output), settings));
    else if (
        Result<> added = addReporterTo(path::resolve(folder, *options.output), options, settings, reporters); !added
    )
        return fail("cannot write {}: {}", *options.output, added.error().message);

    if (options.output && options.command != Command::List)
        reporters.push_back(makePrettyReporter(Output::standardError(), settings));
    reporters.push_back(makeDiagnosticsReporter(Output::standardError(), settings));
    return {};
}

} // namespace

int reportRun(
    const Options& options,
    const std::string& folder,
    Project* project,
    double startedAt,
    const std::function<Result<>(Run&)>& work,
    Reporters extra
)
{
    if (Result<> safe = checkOutputFiles(options, folder, project); !safe)
        return refuse(safe.error());
    if (Result<> added = addReporters(options, folder, project, extra); !added)
        return refuse(added.error());

    Run run(std::move(extra), startedAt);
    if (Result<> done = work(run); !done)
        run.summary.errors.push_back(done.error().message);
    return run.finish();
}

int refuse(const Error& error)
{
    std::ignore = writeAll(2, format("Error: {}\n", printable(error.message)));
    return 2;
}

} // namespace mohs
