#include "support.h"

#include "project/glob.h"

#include <fnmatch.h>

#include <span>

namespace mohs
{

namespace
{

bool matches(std::string_view pattern, std::string_view path)
{
    return Glob::parse(pattern).value().matches(path);
}

/// The same rules by other means: the C library for each name, and plain recursion for `**`.
bool referenceMatch(std::span<const std::string> pattern, std::span<const std::string> path)
{
    if (pattern.empty() || path.empty())
        return pattern.empty() && path.empty();
    if (pattern[0] == "**")
        return pattern.size() == 1 || referenceMatch(pattern.subspan(1), path) ||
               referenceMatch(pattern, path.subspan(1));
    return fnmatch(pattern[0].c_str(), path[0].c_str(), 0) == 0 && referenceMatch(pattern.subspan(1), path.subspan(1));
}

TEST(Glob, KeepsStarsWithinAName)
{
    EXPECT_TRUE(matches("src/*.luau", "src/a.luau"));
    EXPECT_FALSE(matches("src/*.luau", "src/deep/a.luau"));
    EXPECT_FALSE(matches("a?b", "a/b"));
    EXPECT_TRUE(Glob::parse("src/*.luau", Glob::Stars::CrossSlashes)->matches("src/deep/a.luau"));
}

TEST(Glob, ReadsBracesClassesAndEscapes)
{
    EXPECT_TRUE(matches("**/*.{spec,test}.{lua{,u}}", "a/b.test.luau"));
    EXPECT_TRUE(matches("[!a-c]?", "dż"));
    EXPECT_FALSE(matches("??", "ż"));
    EXPECT_TRUE(matches("!\\*[{]", "!*{"));
    EXPECT_FALSE(matches("*.spec.luau", "a.SPEC.luau"));
}

TEST(Glob, NamesWhatIsWrongWithAPattern)
{
    EXPECT_THAT(errorOf(Glob::parse("src/{a,b")), HasSubstr("never closed"));
    EXPECT_THAT(errorOf(Glob::parse("a[bc")), HasSubstr("never closed"));
    EXPECT_THAT(errorOf(Glob::parse("[z-a]")), HasSubstr("backwards"));
    EXPECT_THAT(errorOf(Glob::parse(join(Strings(11, "{a,b}"), ""))), HasSubstr("1024"));
}

TEST(Glob, DoesNotBacktrackWithoutEnd)
{
    EXPECT_FALSE(matches(join(Strings(40, "*a"), "") + "[b]", std::string(200, 'a')));
}

TEST(Glob, AgreesWithAReference)
{
    checkProperty(
        []
        {
            Strings pattern = drawPieces({"**", "*", "a", "a*", "*b", "?", "[ab]*", "[!a]", "*.*", "a*b*"}, 4);
            Strings path = drawPieces({"a", "b", "ab", "a.b", "abab", "c"}, 4);
            RC_PRE(!pattern.empty() && !path.empty());
            RC_ASSERT(matches(join(pattern, "/"), join(path, "/")) == referenceMatch(pattern, path));
        }
    );
}

TEST(Glob, BracesMeanAnyOfTheirChoices)
{
    checkProperty(
        []
        {
            Strings pieces = {"a", "b", "/", "?", "*a"};
            std::string first = join(drawPieces(pieces, 3), "");
            std::string second = join(drawPieces(pieces, 3), "");
            std::string path = "x" + join(drawPieces({"a", "b", "/"}, 4), "");
            RC_ASSERT(
                matches("x{" + first + "," + second + "}", path) ==
                (matches("x" + first, path) || matches("x" + second, path))
            );
        }
    );
}

} // namespace

} // namespace mohs
