#include "support.h"

#include "results/renames.h"

namespace mohs
{

namespace
{

TEST(Renames, TellsNamesakesApartByTheirFiles)
{
    Renames renames = findRenames(
        {{"new/a.bench.luau", "sum"}, {"new/b.bench.luau", "sum"}},
        {{"old/b.bench.luau", "sum"}, {"old/a.bench.luau", "sum"}}
    );
    EXPECT_THAT((renames.oldPaths[{"new/a.bench.luau", "sum"}]), ElementsAre("old/a.bench.luau", "sum"));
    EXPECT_THAT((renames.oldPaths[{"new/b.bench.luau", "sum"}]), ElementsAre("old/b.bench.luau", "sum"));
}

TEST(Renames, FollowsADescribeAndGuessesNothing)
{
    Renames renames =
        findRenames({{"a", "lists", "sort"}, {"a", "x"}, {"a", "y"}}, {{"a", "arrays", "sort"}, {"a", "z"}});
    EXPECT_THAT((renames.oldPaths[{"a", "lists", "sort"}]), ElementsAre("a", "arrays", "sort"));
    EXPECT_EQ(renames.added.size(), 2U);
    EXPECT_EQ(renames.removed.size(), 1U);
}

} // namespace

} // namespace mohs
