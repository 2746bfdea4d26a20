#include "support.h"

#include "explore/replay.h"
#include "explore/shrinker.h"

namespace mohs
{

namespace
{

std::vector<Choice> drawChoices()
{
    std::vector<Choice> choices;
    for (const std::string& what : drawPieces({"landed", "crash", "delay 1", "order"}, 40))
    {
        std::string subject = join(drawPieces({"A", " ", "\"", "\\", "\n", "é"}, 4), "");
        choices.push_back(
            {{subject, static_cast<uint32_t>(choices.size() + 1)}, what, *rc::gen::inRange<int64_t>(1, 1 << 20)}
        );
    }
    return choices;
}

TEST(Replay, ReadsBackWhatItWrote)
{
    checkProperty(
        []
        {
            Replay replay{
                "a \"test\"", *rc::gen::inRange<uint64_t>(1, UINT32_MAX), "why", "c0de", "f00d", drawChoices()
            };
            RC_ASSERT(Replay::parse(replay.serialize()).value_or(Replay()) == replay);
        }
    );
}

TEST(Replay, SaysWhyItCannotBeRead)
{
    EXPECT_THAT(errorOf(Replay::parse(R"({"mohsReplay": 2})")), HasSubstr("newer"));
    EXPECT_THAT(errorOf(Replay::parse(R"({"seed": 1, "choices": []})")), HasSubstr("not a replay"));
    EXPECT_THAT(
        errorOf(Replay::parse(R"({"mohsReplay": 1, "seed": 1, "choices": [{"at": "A"}]})")), HasSubstr("choice 1")
    );
}

TEST(Shrinker, KeepsJustTheChoicesThatTheFailureNeeds)
{
    checkProperty(
        []
        {
            std::vector<Choice> all = drawChoices();
            std::vector<Choice> needed = all;
            std::erase_if(
                needed, [](const Choice& /*choice*/) { return *rc::gen::resize(100, rc::gen::inRange(0, 8)) > 0; }
            );
            auto retry = [&](const std::vector<Choice>& choices)
            {
                bool fails = std::ranges::all_of(
                    needed, [&](const Choice& choice) { return std::ranges::count(choices, choice); }
                );
                return fails ? std::optional(Outcome{.choices = choices}) : std::nullopt;
            };
            RC_ASSERT(shrink({.choices = all}, retry, [] { return false; }).choices == needed);
        }
    );
}

TEST(Shrinker, MovesAFaultForwardWhenTheOneBeforeItGoes)
{
    // The second call is a retry, which is made only if the first fails.
    auto retry = [](const std::vector<Choice>& choices)
    {
        uint32_t turn = 1;
        while (std::ranges::count(choices, Choice{{"call", turn}, "throttle", 1}))
            ++turn;
        bool fails = std::ranges::count(choices, Choice{{"call", turn}, "landed", 1}) > 0;
        return fails ? std::optional(Outcome{.choices = choices}) : std::nullopt;
    };
    Outcome shrunk =
        shrink({.choices = {{{"call", 1}, "throttle", 1}, {{"call", 2}, "landed", 1}}}, retry, [] { return false; });
    EXPECT_EQ(shrunk.choices, (std::vector<Choice>{{{"call", 1}, "landed", 1}}));
}

} // namespace

} // namespace mohs
