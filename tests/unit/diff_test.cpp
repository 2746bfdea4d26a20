#include "support.h"

#include "results/diff.h"

namespace mohs
{

namespace
{

Strings without(const std::vector<DiffLine>& lines, DiffLine::Kind dropped)
{
    Strings kept;
    for (const DiffLine& line : lines)
        if (line.kind != dropped)
            kept.push_back(line.text);
    return kept;
}

size_t longestCommonSubsequence(const Strings& a, const Strings& b)
{
    std::vector<std::vector<size_t>> table(a.size() + 1, std::vector<size_t>(b.size() + 1));
    for (size_t i = 1; i <= a.size(); ++i)
        for (size_t j = 1; j <= b.size(); ++j)
            table[i][j] = a[i - 1] == b[j - 1] ? table[i - 1][j - 1] + 1 : std::max(table[i - 1][j], table[i][j - 1]);
    return table.back().back();
}

TEST(Diff, IsAShortestScript)
{
    checkProperty(
        []
        {
            Strings before = drawPieces({"a", "b", "c"}, 20);
            Strings after = drawPieces({"a", "b", "c", "d"}, 20);
            std::vector<DiffLine> lines = diffLines(before, after);
            RC_ASSERT(without(lines, DiffLine::Added) == before);
            RC_ASSERT(without(lines, DiffLine::Removed) == after);
            RC_ASSERT(lines.size() - without(lines, DiffLine::Same).size() == longestCommonSubsequence(before, after));
        }
    );
}

TEST(Diff, StaysAScriptPastItsBudget)
{
    checkProperty(
        []
        {
            Strings before = drawPieces({"a", "b", "c"}, 20);
            Strings after = drawPieces({"a", "b", "c"}, 20);
            std::vector<DiffLine> lines = diffLines(before, after, *rc::gen::inRange<size_t>(0, 6));
            RC_ASSERT(without(lines, DiffLine::Added) == before);
            RC_ASSERT(without(lines, DiffLine::Removed) == after);
        }
    );
}

TEST(Diff, LaysOutFieldsButNotWhatStringsHold)
{
    EXPECT_THAT(
        layOutValue("{ a = { 1, {} }, b = \"{ x, \\\" }\\\nnext\" }"),
        ElementsAre("{", "  a = {", "    1,", "    {},", "  },", "  b = \"{ x, \\\" }\\n", "  next\",", "}")
    );
    EXPECT_THAT(layOutValue("1, 2.5, 3"), ElementsAre("1, 2.5, 3"));
}

TEST(Diff, ShowsOnlyTheSurroundingsOfAChange)
{
    EXPECT_EQ(
        diffText(diffValues("{ 1, 2, 3, 4, 5, 6, 7 }", "{ 1, 2, 3, 4, 5, 6, 8 }")),
        "  ... 4 equal lines\n    4,\n    5,\n    6,\n-   7,\n+   8,\n  }"
    );
}

} // namespace

} // namespace mohs
