#include "support.h"

#include "platform/json.h"
#include "platform/json_writer.h"

namespace mohs
{

namespace
{

TEST(JsonWriter, WritesAnyBytesAsValidJson)
{
    checkProperty(
        [](const std::string& bytes)
        {
            std::string text;
            JsonWriter(text).strings({bytes, "ż"});
            Strings read = parseJson(text).value().texts();
            RC_ASSERT(read.at(1) == "ż");
            RC_ASSERT((isUtf8(bytes) ? read[0] == bytes : contains(read[0], kReplacementCharacter)));
        }
    );
}

TEST(RelaxedJson, DropsOnlyTrailingCommas)
{
    Json json = parseRelaxedJson(R"({ "a,}": [ "\",]", /* , */ ], // }
        })")
                    .value();
    EXPECT_THAT(json["a,}"].texts(), ElementsAre("\",]"));
    EXPECT_THAT(errorOf(parseRelaxedJson(std::string(100000, '['))), HasSubstr("levels deep"));
}

TEST(Path, RelativeUndoesResolve)
{
    checkProperty(
        []
        {
            std::string base = "/" + join(drawPieces({"a", "ab", "b"}, 3), "/");
            std::string target = path::resolve("/", join(drawPieces({"a", "ab", "..", "."}, 4), "/"));
            RC_ASSERT(path::resolve(base, path::relative(target, base)) == target);
        }
    );
}

TEST(Text, PrintableSpellsOutWhatCouldSteerATerminal)
{
    EXPECT_EQ(printable("\x1B[2J\xC2\x9Bż\xFF\r\n"), "\\x1B[2J\\xC2\\x9Bż\\xFF\\x0D\n");
    EXPECT_EQ(fitWidth("日本語", 5), "日本");
}

TEST(Files, RefusesWhatIsTooLargeOrNotUtf8)
{
    Scratch scratch;
    scratch.write("large", std::string(size_t{3} << 20, 'x'));
    scratch.write("wide", std::string("\xFF\xFEx\0", 4));
    EXPECT_EQ(readFile(scratch.root + "/large")->size(), size_t{3} << 20);
    EXPECT_THAT(errorOf(readFile(scratch.root + "/large", size_t{2} << 20)), HasSubstr("limit of 2 MiB"));
    EXPECT_THAT(errorOf(readTextFile(scratch.root + "/wide")), HasSubstr("UTF-16"));
}

} // namespace

} // namespace mohs
