#include "support.h"

#include "platform/json.h"
#include "project/source_map.h"
#include "project/tsconfig.h"

namespace mohs
{

namespace
{

std::string encodeVlq(int value)
{
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    auto rest = static_cast<size_t>(value < 0 ? (-value * 2) + 1 : value * 2);
    for (; rest >= 32; rest /= 32)
        text += kDigits[(rest % 32) + 32];
    return text + kDigits[rest];
}

TEST(SourceMap, GivesEachLineItsFirstSegment)
{
    checkProperty(
        []
        {
            std::vector<SourceLine> expected(*rc::gen::inRange<size_t>(1, 20));
            Strings lines;
            int source = 0;
            int line = 0;
            for (SourceLine& first : expected)
            {
                Strings segments = drawPieces({"A", "gB"}, 1);
                for (int count = *rc::gen::inRange(0, 4); count > 0; --count)
                {
                    int nextSource = *rc::gen::inRange(0, 3);
                    int nextLine = *rc::gen::inRange(0, 100000);
                    segments.push_back("C" + encodeVlq(nextSource - source) + encodeVlq(nextLine - line) + "A");
                    source = nextSource;
                    line = nextLine;
                    if (first.line == 0)
                        first = {static_cast<size_t>(source), line + 1};
                }
                lines.push_back(join(segments, ","));
            }
            RC_ASSERT(decodeMappings(join(lines, ";"), 3).value() == expected);
        }
    );
}

TEST(SourceMap, NeverLeadsOutsideItsSources)
{
    checkProperty(
        []
        {
            std::string mappings =
                join(drawPieces({"A", "C", "D", "AAAA", "/", "g", "//////H", ",", ";", "!"}, 12), "");
            for (const SourceLine& each : decodeMappings(mappings, 2).value_or(std::vector<SourceLine>()))
                RC_ASSERT(each.source < size_t{2} && each.line >= 0);
        }
    );
    EXPECT_THAT(errorOf(decodeMappings("AAg", 1)), HasSubstr("damaged"));
    EXPECT_THAT(errorOf(decodeMappings("AADA", 1)), HasSubstr("outside"));
}

TEST(TsConfig, GainsAPluginAndLosesNothing)
{
    checkProperty(
        []
        {
            std::string shape = *rc::gen::elementOf(
                Strings{
                    "~{~}~",
                    R"({~"a":~{"compilerOptions": {}}~})",
                    R"({~"compilerOptions"~:~{~}~})",
                    R"({"b": "\"compilerOptions\": { // ",~"compilerOptions":~{~"paths": {"plugins": []}~,~}})",
                    R"({"compilerOptions":~{~"plugins"~:~[~]~}})",
                    R"({"compilerOptions": {"c": "plugins",~"plugins": [~{"transform": "other"}~]}})",
                }
            );
            std::string text = join(drawPieces({"\xEF\xBB\xBF"}, 1), "");
            for (std::string_view part : split(shape, '~'))
                text.append(part) +=
                    join(drawPieces({" ", "\r\n\t", "// \"plugins\": [\n", R"(/* "compilerOptions": { */)"}, 3), "");

            std::string edited = withTransformer(text, "ours").value();
            Json json = parseRelaxedJson(std::string(withoutBom(edited))).value();
            RC_ASSERT(json["compilerOptions"]["plugins"].items().at(0)["transform"].text() == "ours");
            auto at = static_cast<size_t>(std::ranges::mismatch(text, edited).in1 - text.begin());
            RC_ASSERT(edited.erase(at, edited.size() - text.size()) == text);
        }
    );
    EXPECT_THAT(errorOf(withTransformer(R"({"compilerOptions": {"plugins": 1}})", "ours")), HasSubstr("no array"));
}

TEST(TsConfig, SelectsAsTypeScriptDoes)
{
    TsConfig config{
        .files = Strings{"/p/ui/kept.ts"},
        .include = Strings{"/p/src", "/p/lib/**/?.ts"},
        .exclude = Strings{"/p/**/*.story.ts*", "/p/src/[old]"},
    };
    for (const char* file : {"/p/src/a/b.ts", "/p/lib/a.ts", "/p/lib/x/y/a.ts", "/p/ui/kept.ts", "/p/src/o/a.ts"})
        EXPECT_TRUE(config.selects(file)) << file;
    for (const char* file : {"/p/src2/a.ts", "/p/lib/ab.ts", "/p/src/a.story.story.tsx", "/p/src/[old]/a.ts"})
        EXPECT_FALSE(config.selects(file)) << file;
}

} // namespace

} // namespace mohs
