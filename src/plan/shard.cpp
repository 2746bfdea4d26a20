#include "plan/shard.h"

#include "platform/hash.h"

#include <queue>

namespace mohs
{

namespace
{

constexpr size_t kMaxRepeatedFiles = 1000000;

struct Piece
{
    size_t order;
    std::string name;
    std::optional<double> milliseconds;
    uint64_t hash = stableHash(name);
    unsigned shard = 0;
};

/// Equal runs of the files in hash order: even in number, and a new file moves at most one file of each shard.
void splitByCount(std::vector<Piece>& pieces, unsigned count)
{
    for (size_t i = 0; i < pieces.size(); ++i)
        pieces[i].shard = static_cast<unsigned>(i * count / pieces.size());
}

/// Longest first, each to the shard with the least so far. A file without a time counts as an average one.
void splitByTime(std::vector<Piece>& pieces, unsigned count, double average)
{
    auto timeOf = [&](const Piece& piece) { return std::max(piece.milliseconds.value_or(average), 0.001); };
    std::ranges::stable_sort(pieces, std::greater<>(), timeOf);

    using Load = std::pair<double, unsigned>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
    for (unsigned shard = 0; shard < count; ++shard)
        loads.emplace(0, shard);
    for (Piece& piece : pieces)
    {
        auto [load, shard] = loads.top();
        loads.pop();
        piece.shard = shard;
        loads.emplace(load + timeOf(piece), shard);
    }
}

} // namespace

uint64_t keepShard(
    Plan& plan, Shard shard, const Timings& timings, const std::function<bool(const std::string& path)>& maySearch
)
{
    std::vector<Piece> pieces;
    double total = 0;
    double timed = 0;
    for (PlannedSuite& suite : plan.suites)
    {
        for (PlannedFile& file : suite.files)
        {
            file.order = pieces.size();
            Piece& piece = pieces.emplace_back(Piece{file.order, format("{}\n{}", suite.name, file.path), {}});
            // A report names a compiled file by its source, where it has a source map.
            if (auto known = timings.find(timings.contains(file.path) ? file.path : file.source);
                known != timings.end())
            {
                piece.milliseconds = known->second;
                total += known->second;
                ++timed;
            }
        }
    }

    std::ranges::stable_sort(pieces, {}, &Piece::hash);
    if (timed > 0)
        splitByTime(pieces, shard.count, total / timed);
    else
        splitByCount(pieces, shard.count);
    std::ranges::sort(pieces, {}, &Piece::order);

    uint64_t fingerprint = shard.count;
    for (const Piece& piece : pieces)
        fingerprint = stableHash(piece.name, fingerprint + piece.shard);
    for (PlannedSuite& suite : plan.suites)
    {
        for (PlannedFile& file : suite.files)
        {
            if (shard.count == 1 || suite.backend != BackendKind::Native || !maySearch(file.path))
                continue;
            file.isSearchesOnly = pieces[file.order].shard + 1 != shard.index;
            file.seedShard = {shard.index, shard.count};
        }
    }
    plan.keepIf([&](const PlannedSuite& /*suite*/, const PlannedFile& file)
                { return pieces[file.order].shard + 1 == shard.index || file.isSearchesOnly; });
    return fingerprint;
}

Result<> arrangeFiles(Plan& plan, unsigned count, std::optional<uint32_t> shuffleSeed)
{
    if (plan.fileCount() * count > kMaxRepeatedFiles && count > 1)
        return fail("--repeat {} would run more than {} files; select fewer", count, kMaxRepeatedFiles);

    for (PlannedSuite& suite : plan.suites)
    {
        // Files with a host of their own cannot tell their order, so their report keeps it.
        if (shuffleSeed && suite.isolation != Isolation::File)
            std::ranges::stable_sort(
                suite.files, {}, [&](const PlannedFile& file) { return stableHash(file.path, *shuffleSeed); }
            );
        if (count == 1)
            continue;

        std::vector<PlannedFile> once = std::move(suite.files);
        suite.files.clear();
        for (const PlannedFile& file : once)
            for (unsigned repetition = 1; repetition <= count; ++repetition)
                suite.files.emplace_back(file).repetition = repetition;
    }
    return {};
}

} // namespace mohs
