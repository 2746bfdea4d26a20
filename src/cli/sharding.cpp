#include "cli/sharding.h"

#include "plan/fingerprint.h"
#include "platform/hash.h"
#include "platform/luau_literal.h"
#include "results/report_reader.h"

namespace mohs
{

namespace
{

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

/// All that the command line says of which tests run, and of what counts as passing.
std::string describeFlags(const Plan& plan, const RunSettings& settings, const Options& options)
{
    std::string flags = format(
        "{} {} {} {} {} {} {} {} {}",
        MOHS_VERSION,
        luauLiteral(Json::Array(settings.filters.begin(), settings.filters.end())),
        settings.search.seeds.value_or(0),
        settings.search.onlySeed.value_or(0),
        settings.timeoutMs,
        settings.allowStrayErrors,
        settings.skipEngineTests,
        settings.allowFocused,
        options.update
    );
    for (const PlannedSuite& suite : plan.suites)
    {
        flags += format("\n{} {} {}", suite.backendName(), nameOf(suite.isolation), suite.place.placeId);
        for (const PlannedFile& file : suite.files)
            for (const std::vector<int>& lines : file.lines)
                flags += format(" {}:{}", file.path, lines.empty() ? 0 : lines[0]);
    }
    return flags;
}

} // namespace

Result<ShardRun> ShardRun::take(Plan& plan, Workspace& workspace, const Options& options, const std::string& folder)
{
    const Project& project = *workspace.project;
    MOHS_TRY(Timings timings, readTimings(folder, options.timings));
    RunSettings settings = workspace.settingsFor(options);
    uint64_t code = hashCode(plan, workspace.inventory, workspace.modules, workspace.graph, settings.workers);
    uint64_t conditions = stableHash(describeFlags(plan, settings, options), code);

    ShardRun run;
    for (const PlannedSuite& suite : plan.suites)
        for (const PlannedFile& file : suite.files)
            run.specFolders.emplace(path::parent(file.sourceOrPath()));

    // A search that this misses still runs, with all its seeds in the shard that has its file.
    auto maySearch = [&](const std::string& path)
    {
        std::string source = readFile(project.absolute(path)).value_or("");
        return contains(source, "@mohs/sim") && (contains(source, "explore") || contains(source, "property"));
    };
    Shard shard = options.shard.value_or(Shard{1, 1});
    uint64_t split = keepShard(plan, shard, timings, maySearch);
    run.info = {
        .index = shard.index,
        .count = shard.count,
        .fingerprint = format("{:016x}", conditions ^ split),
        .mayBeEmpty = options.changed.has_value(),
        .storedFiles = hashStoredFiles(project, run.specFolders),
    };
    return run;
}

Strings ShardRun::findRewritten(const Project& project) const
{
    std::vector<std::pair<std::string, std::string>> differences;
    std::ranges::set_symmetric_difference(
        info.storedFiles, hashStoredFiles(project, specFolders), std::back_inserter(differences)
    );
    Strings files;
    for (auto& [file, hash] : differences)
        if (files.empty() || files.back() != file)
            files.push_back(std::move(file));
    return files;
}

} // namespace mohs
