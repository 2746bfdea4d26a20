#include "support.h"

#include "project/darklua.h"

namespace mohs
{

namespace
{

TEST(Json5, ReadsWhatDarkluaFilesHold)
{
    Result<Json> json = parseJson5("// it's\n{ a: 'x\"y', /* b: 1 */ $c : [true, 1.5,], \"d\": '//\\'', }");
    ASSERT_TRUE(json) << errorOf(json);
    EXPECT_EQ(*json, parseJson(R"({"a": "x\"y", "$c": [true, 1.5], "d": "//'"})").value());
    EXPECT_FALSE(parseJson5("{ a: 'open"));
    EXPECT_FALSE(parseJson5("{ a: bare }"));
}

TEST(Json5, KeepsAnyTextInEitherQuotes)
{
    checkProperty(
        []
        {
            std::string text = join(drawPieces({"a", ":", "'", "\"", "\\", "//", "/*", ",", "}", " ", "é"}, 8), "");
            std::string quote = *rc::gen::element<std::string>("'", "\"");
            std::string spelled = replaceAll(replaceAll(text, "\\", "\\\\"), quote, "\\" + quote);
            Result<Json> json = parseJson5(format("{{ key: {0}{1}{0}, }}", quote, spelled));
            RC_ASSERT(json.has_value());
            RC_ASSERT((*json)["key"].text() == text);
        }
    );
}

TEST(Json5, AgreesWithJsonWhereThatParses)
{
    checkProperty(
        []
        {
            std::string text = join(drawPieces({"[", "]", "{", "}", "\"a\"", ":", ",", "1", "true", "'", "\\"}, 6), "");
            Result<Json> plain = parseJson(text);
            Result<Json> five = parseJson5(text);
            RC_ASSERT(!plain || (five && *five == *plain));
        }
    );
}

TEST(Darklua, PrefersTheTestsOwnConfiguration)
{
    EXPECT_THAT(
        darkluaConfigsAmong({".darklua-tests.json", ".darklua-wally.json", ".darklua.json5", "test.json"}),
        ElementsAre(".darklua-tests.json", ".darklua.json5")
    );
}

} // namespace

} // namespace mohs
