#include "backends/frames.h"

#include "support.h"

namespace mohs
{

TEST(Frames, EventsSurviveAnyPrintingAndAnyChunking)
{
    checkProperty(
        []
        {
            Strings noise = drawPieces({"text", "\n", "\r\n", "\t", "|", "%", ".", "+", "1\t", "TOKE"}, 12);
            std::string output =
                join(noise, "") + "TOKEN1\tstart\ta%09b\t~|fin+\n" + join(noise, "") + "TOKEN2\tish.\r\n";
            std::vector<FrameReader::Event> events;
            FrameReader reader("TOKEN");
            reader.onEvent = [&](const FrameReader::Event& event) { events.push_back(event); };
            reader.onText = [](std::string_view /*text*/) {};
            size_t step = *rc::gen::inRange<size_t>(1, 9);
            for (size_t at = 0; at < output.size(); at += step)
                reader.feed(std::string_view(output).substr(at, step));

            std::vector<FrameReader::Event> expected = {{"start", "a\tb", std::nullopt}, {"finish"}};
            RC_ASSERT(!reader.problem && events == expected);
        }
    );
}

TEST(Frames, NothingIsBelievedAfterAGap)
{
    int events = 0;
    FrameReader reader("TOKEN");
    reader.onEvent = [&](const FrameReader::Event& /*event*/) { ++events; };
    reader.onText = [](std::string_view /*text*/) {};
    reader.feed("TOKEN1\tfile.\nTOKEN3\tdone.\n");
    EXPECT_TRUE(reader.problem);
    EXPECT_EQ(events, 1);
}

} // namespace mohs
