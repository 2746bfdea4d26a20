#include "results/merge.h"

#include <algorithm>
#include <set>

namespace mohs
{

namespace
{

Result<> checkComplete(const std::vector<NamedReport>& shards)
{
    std::map<size_t, std::string> names;
    for (const auto& [name, report] : shards)
    {
        if (!report.shard && !report.summary.errors.empty())
            return fail("the run that wrote {} could not start: {}", name, report.summary.errors[0]);
        if (!report.shard || report.shard->index < 1 || report.shard->index > report.shard->count)
            return fail("{} is not from a run with --shard", name);

        const ShardInfo& first = *shards[0].report.shard;
        if (report.shard->fingerprint != first.fingerprint || report.shard->count != first.count)
            return fail(
                "{} and {} are from different runs: their code, configuration, flags, timings or shard counts differ",
                shards[0].name,
                name
            );
        if (auto [other, isNew] = names.try_emplace(report.shard->index, name); !isNew)
            return fail("shard {}/{} is repeated, in {} and {}", report.shard->index, first.count, other->second, name);

        Counts placed;
        for (const StoredReport::Entry& entry : report.files)
            placed += entry.file.counts();
        if (placed != report.summary.tests)
            return fail("{} has lost lines: a file's results have no end", name);
    }

    size_t count = shards[0].report.shard->count;
    for (size_t index = 1; index <= count; ++index)
        if (!names.contains(index))
            return fail("shard {}/{} is missing, so not every test has run", index, count);
    return {};
}

/// Shards that share a folder see what the earlier ones wrote, so those files may differ.
Result<> checkSameStoredFiles(const std::vector<NamedReport>& shards)
{
    std::set<std::string> rewritten;
    for (const auto& [name, report] : shards)
        rewritten.insert(report.summary.rewrittenByShard.begin(), report.summary.rewrittenByShard.end());

    for (const auto& [name, report] : shards)
    {
        std::vector<std::pair<std::string, std::string>> differences;
        std::ranges::set_symmetric_difference(
            shards[0].report.shard->storedFiles, report.shard->storedFiles, std::back_inserter(differences)
        );
        for (const auto& [file, hash] : differences)
            if (!rewritten.contains(file))
                return fail("{} and {} are from different runs: {} differs between them", shards[0].name, name, file);
    }
    return {};
}

void mergeSummary(const StoredReport& shard, Summary& whole)
{
    const Summary& part = shard.summary;
    whole.snapshots += part.snapshots;
    whole.engineSkips += part.engineSkips;
    whole.durationMs = std::max(whole.durationMs, part.durationMs);
    appendNew(whole.notes, part.notes);
    appendNew(whole.warnings, part.warnings);
    appendNew(whole.failedGates, part.failedGates);
    for (const std::string& error : part.errors)
        whole.errors.push_back(format("shard {}/{}: {}", shard.shard->index, shard.shard->count, error));
    if (!part.coverage)
        return;

    Coverage& coverage = whole.coverage ? *whole.coverage : whole.coverage.emplace();
    coverage.min = std::max(coverage.min, part.coverage->min);
    for (const auto& [path, file] : part.coverage->files)
        coverage.files[path].merge(file);

    coverage.unmeasured.insert(part.coverage->unmeasured.begin(), part.coverage->unmeasured.end());
    std::set<std::string> unloaded(coverage.unloaded.begin(), coverage.unloaded.end());
    unloaded.insert(part.coverage->unloaded.begin(), part.coverage->unloaded.end());
    coverage.unloaded.assign(unloaded.begin(), unloaded.end());
    std::erase_if(coverage.unloaded, [&](const std::string& path) { return coverage.files.contains(path); });
}

/// Adds to a file's tests the seeds that another shard ran for them.
void addShare(FileResult& file, FileResult share)
{
    file.durationMs += share.durationMs;
    for (TestResult& part : share.tests)
    {
        auto isSame = [&](const TestResult& test)
        { return test.name == part.name && file.scopeNames(test.scope) == share.scopeNames(part.scope); };
        auto whole = std::ranges::find_if(file.tests, isSame);
        if (whole == file.tests.end())
        {
            if (!part.failures.empty())
                file.addFailure(share.fullName(part, " "), part.failures[0].message, part.line);
            continue;
        }
        SearchResult sum = whole->search.value_or(SearchResult()) += part.search.value_or(SearchResult());
        double durationMs = whole->durationMs + part.durationMs;
        if (whole->failures.empty() && (!part.failures.empty() || (whole->skipped && !part.skipped)))
        {
            part.scope = whole->scope;
            *whole = std::move(part);
        }
        whole->search = whole->search ? std::optional(whole->failures.empty() ? sum : SearchResult()) : std::nullopt;
        whole->durationMs = durationMs;
    }
}

/// In the order of one run, with one entry for each file.
std::vector<StoredReport::Entry> joinShares(std::vector<StoredReport::Entry> entries)
{
    auto placeOf = [](const StoredReport::Entry& entry)
    { return std::tuple(entry.file.order, entry.file.repetition, entry.file.isSearchesOnly); };
    std::ranges::stable_sort(entries, {}, placeOf);
    std::vector<StoredReport::Entry> joined;
    for (StoredReport::Entry& entry : entries)
    {
        if (entry.file.isSearchesOnly && !joined.empty() && joined.back().file.path == entry.file.path)
            addShare(joined.back().file, std::move(entry.file));
        else
            joined.push_back(std::move(entry));
    }
    return joined;
}

} // namespace

Result<> mergeShards(std::vector<NamedReport> shards, Run& run)
{
    MOHS_CHECK(checkComplete(shards));
    MOHS_CHECK(checkSameStoredFiles(shards));
    std::ranges::sort(shards, {}, [](const NamedReport& shard) { return shard.report.shard->index; });

    std::vector<StoredReport::Entry> files;
    for (auto& [name, report] : shards)
    {
        if (report.summary.coverage.has_value() != shards[0].report.summary.coverage.has_value())
            return fail(
                "only one of {} and {} measured coverage; give every shard the same flags", shards[0].name, name
            );
        mergeSummary(report, run.summary);
        std::ranges::move(report.files, std::back_inserter(files));
    }
    files = joinShares(std::move(files));

    // The shards have already failed any focus that was not allowed.
    run.start({.fileCount = files.size(), .marksFileEnds = true}, {.allowFocused = true});
    for (auto first = files.begin(); first != files.end();)
    {
        auto last = std::find_if(first, files.end(), [&](const auto& entry) { return entry.suite != first->suite; });
        run.startSuite(first->suite, first->backend, static_cast<size_t>(last - first));
        for (size_t position = 0; first != last; ++first)
            run.accept(position++, std::move(first->file));
        run.finishSuite({});
    }

    if (!run.summary.errors.empty() || shards[0].report.shard->mayBeEmpty)
        return {};
    if (run.summary.tests.total() == 0)
        return fail("no shard ran any test");
    return run.checkNotAllNeedEngine();
}

} // namespace mohs
