#include "support.h"

#include "plan/shard.h"

namespace mohs
{

namespace
{

std::vector<Strings> splitFiles(size_t fileCount, unsigned shardCount, const Timings& timings)
{
    Plan whole{.suites = {{.name = "unit"}}};
    for (size_t i = 0; i < fileCount; ++i)
        whole.suites[0].files.push_back({std::to_string(i)});

    std::vector<Strings> shards(shardCount);
    for (unsigned index = 1; index <= shardCount; ++index)
    {
        Plan plan = whole;
        keepShard(plan, {index, shardCount}, timings, [](const std::string&) { return false; });
        for (const PlannedSuite& suite : plan.suites)
            for (const PlannedFile& file : suite.files)
                shards[index - 1].push_back(file.path);
    }
    return shards;
}

TEST(Shard, GivesEachFileToOneShardAndBalancesThem)
{
    checkProperty(
        []
        {
            auto fileCount = *rc::gen::inRange<size_t>(0, 40);
            auto shardCount = *rc::gen::inRange(1U, 8U);
            bool isTimed = *rc::gen::arbitrary<bool>();
            Timings timings;
            for (size_t i = 0; i < fileCount && isTimed; ++i)
                timings[std::to_string(i)] = *rc::gen::inRange(1, 100);

            std::multiset<std::string> seen;
            std::vector<double> loads;
            for (const Strings& files : splitFiles(fileCount, shardCount, timings))
            {
                seen.insert(files.begin(), files.end());
                loads.push_back(0);
                for (const std::string& file : files)
                    loads.back() += isTimed ? timings[file] : 1;
            }
            RC_ASSERT(seen.size() == fileCount);
            RC_ASSERT(std::set(seen.begin(), seen.end()).size() == fileCount);
            RC_ASSERT(std::ranges::max(loads) - std::ranges::min(loads) <= (isTimed ? 99 : 1));
        }
    );
}

TEST(Shard, MovesFewFilesWhenOneIsAdded)
{
    std::vector<Strings> before = splitFiles(200, 4, {});
    std::vector<Strings> after = splitFiles(201, 4, {});
    for (size_t shard = 0; shard < before.size(); ++shard)
        EXPECT_LE(
            std::ranges::count_if(
                before[shard], [&](const std::string& file) { return std::ranges::count(after[shard], file) == 0; }
            ),
            1
        );
}

} // namespace

} // namespace mohs
