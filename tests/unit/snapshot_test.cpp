#include "support.h"

#include "results/snapshot_file.h"

namespace mohs
{

namespace
{

TEST(SnapshotFile, WritesLestsFormat)
{
    EXPECT_EQ(
        serializeSnapshots({{"b\\\n 1", "\"top\\\nbottom\""}, {"a 1", "{}"}}),
        "lest snapshot v1\n\na 1 1\n{}\n\nb\\\\\\n 1 2\n\"top\\\nbottom\"\n"
    );
}

TEST(SnapshotFile, KeepsUnknownEscapesAndTheLastOfARepeatedKey)
{
    EXPECT_EQ(parseSnapshots("lest snapshot v1\n\n\na\\t 1\n1\na\\t 1\n2").value(), (Snapshots{{"a\\t", "2"}}));
}

TEST(SnapshotFile, NamesTheDamagedLine)
{
    EXPECT_THAT(errorOf(parseSnapshots("")), HasSubstr("1: the first line"));
    EXPECT_THAT(
        errorOf(parseSnapshots("lest snapshot v1\n\n<<<<<<< HEAD\n")),
        HasSubstr("3: expected a key and a count of lines, not a merge")
    );
    EXPECT_THAT(errorOf(parseSnapshots("lest snapshot v1\n\na 1 3\nx\n")), HasSubstr("3: the file ends"));
}

TEST(SnapshotFile, ReadsBackWhatItWroteWithEitherLineEnd)
{
    checkProperty(
        []
        {
            Snapshots snapshots;
            for (int i = *rc::gen::inRange(0, 6); i > 0; --i)
                snapshots[join(drawPieces({"a", " ", "1", "\\", "n", "\n", "\r"}, 6), "")] =
                    join(drawPieces({"x", "\n", "k 1", "lest snapshot v1"}, 6), "");
            std::string text = serializeSnapshots(snapshots);
            RC_ASSERT(parseSnapshots(text).value() == snapshots);
            RC_ASSERT(parseSnapshots(replaceAll(text, "\n", "\r\n")).value() == snapshots);
        }
    );
}

} // namespace

} // namespace mohs
