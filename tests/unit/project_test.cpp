#include "support.h"

#include "project/config.h"
#include "project/discovery.h"
#include "project/dotenv.h"

namespace mohs
{

namespace
{

Result<Variables> parse(std::string_view text)
{
    return parseDotEnv(
        text, [](const std::string& name) { return name == "OUTER" ? std::optional<std::string>("set") : std::nullopt; }
    );
}

TEST(DotEnv, ReadsTheUsualForms)
{
    EXPECT_EQ(
        parse("# note\r\n\r\nexport A = one two # why\r\nB='$A #'\nC=\"${A}\\n$OUTER\r\n\\\"\"\nD=\nE=C:\\dir#x")
            .value(),
        (Variables{{"A", "one two"}, {"B", "$A #"}, {"C", "one two\nset\n\""}, {"D", ""}, {"E", "C:\\dir#x"}})
    );
}

TEST(DotEnv, NamesTheLineAndKeepsItSecret)
{
    EXPECT_EQ(errorOf(parse("A=1\n\nhunter2")), "3: expected NAME=value");
    EXPECT_EQ(errorOf(parse("A=\"hunter2\nB=2")), "1: a \" is never closed");
}

TEST(DotEnv, ReadsBackWhatWasQuoted)
{
    checkProperty(
        []
        {
            std::string value = join(drawPieces({"a", " ", "#", "$X", "'", "\"", "\\", "\n", "=", "ż"}, 8), "");
            std::string quoted = replaceAll(replaceAll(replaceAll(value, "\\", "\\\\"), "\"", "\\\""), "$", "\\$");
            RC_ASSERT(parse("K=\"" + quoted + "\"\nL=1").value() == (Variables{{"K", value}, {"L", "1"}}));
        }
    );
}

TEST(Config, KeepsSuitesInFileOrder)
{
    Config config = parseConfig("[suites.z]\ninclude=['a']\n[suites.a]\ninclude=['b']\ndefault=false", "f").value();
    ASSERT_EQ(config.suites.size(), 2);
    EXPECT_EQ(config.suites[0].name, "z");
    EXPECT_FALSE(config.suites[1].isDefault);
}

TEST(Config, LetsNewSpellingsBeatOldOnes)
{
    Config config = parseConfig(
                        "backend='lune'\n[settings]\nbackend='lute'\nrojo='r'\n[cloud]\nplace_id=1\nplace_file='f'\n["
                        "place]\nplace_id='2'",
                        "f"
    )
                        .value();
    EXPECT_EQ(config.backend, BackendKind::Lute);
    EXPECT_EQ(config.place.placeId, "2");
    EXPECT_EQ(config.place.file, "f");
    EXPECT_EQ(config.place.rojo, "r");
    EXPECT_EQ(config.warnings.size(), 3);
}

TEST(Config, NamesTheLineAndTheMend)
{
    EXPECT_EQ(
        errorOf(parseConfig("\n[settings]\ntimeout_ms='5'", "f")),
        "f:3: settings.timeout_ms must be a whole number of 0 or more"
    );
    EXPECT_THAT(
        errorOf(parseConfig("[suites.a]\ninclude='x'", "f")), HasSubstr("f:2: suites.a.include must be a list")
    );
    EXPECT_THAT(errorOf(parseConfig("[suites.a]\ninclude=[]", "f")), HasSubstr("is empty"));
    EXPECT_THAT(errorOf(parseConfig("a = = 1", "f")), HasSubstr("f:1:5"));
    EXPECT_THAT(
        parseConfig("[settings]\nworker=1", "f")->warnings,
        ElementsAre(HasSubstr("settings.worker (line 2). Did you mean \"workers\"?"))
    );
}

TEST(Discovery, WalksInLexicalOrderPastWhatIsNotTheProjects)
{
    Scratch scratch;
    for (const char* file :
         {"a.luau",
          "a/z.luau",
          "B.luau",
          ".hidden/x.luau",
          "a/Packages/x.luau",
          "vendor/sub/x.luau",
          "checkout/.git",
          "checkout/x.luau"})
        scratch.write(file);
    scratch.write(".gitmodules", "[submodule \"s\"]\r\n\tpath = vendor/sub\r\n");
    std::filesystem::create_directory_symlink(scratch.root, scratch.root + "/loop");
    FileTree tree;
    EXPECT_THAT(discoverFiles(tree, scratch.root).value().files, ElementsAre("B.luau", "a/z.luau", "a.luau"));
}

} // namespace

} // namespace mohs
