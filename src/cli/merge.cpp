#include "cli/commands.h"

#include "platform/path.h"
#include "results/merge.h"

namespace mohs
{

namespace
{

/// A report is many times the size of its tests' names and output.
constexpr size_t kMaxReportBytes = size_t{2} << 30;

Result<> merge(const Options& options, const std::string& folder, const Project& project, Run& run)
{
    if (options.arguments.empty())
        return fail("name the shards' JSON reports, as in: mohs merge shard-*.json");

    std::vector<NamedReport> shards;
    for (const std::string& name : options.arguments)
    {
        Result<std::string> text = readTextFile(path::resolve(folder, name), kMaxReportBytes);
        if (!text)
            return fail("cannot read {}: {}", name, text.error().message);
        MOHS_TRY(StoredReport report, readReport(*text, name));
        shards.push_back({name, std::move(report)});
    }
    bool mayBeEmpty = shards[0].report.shard && shards[0].report.shard->mayBeEmpty;
    MOHS_CHECK(mergeShards(std::move(shards), run));

    std::optional<Coverage>& coverage = run.summary.coverage;
    if (!coverage && (options.wantsCoverage() || options.coverageFormat != CoverageFormat::Table))
        return fail("the shards did not measure coverage; run each with --coverage");
    if (coverage && (options.min || !coverage->min))
        coverage->min = options.min ? options.min : project.config.coverage.min;
    if (coverage && mayBeEmpty && coverage->files.empty())
        coverage->min.reset();
    return {};
}

} // namespace

int mergeCommand(const Options& options, const std::string& folder, double startedAt)
{
    Result<std::unique_ptr<Project>> project = Project::find(folder, options.config);
    auto work = [&](Run& run)
    { return project ? merge(options, folder, **project, run) : tl::unexpected(project.error()); };
    return reportRun(options, folder, project ? project->get() : nullptr, startedAt, work);
}

} // namespace mohs
