#include "support.h"

#include "modules/resolver.h"

namespace mohs
{

namespace
{

std::string resolve(const Scratch& scratch, std::string_view from, std::string_view request)
{
    auto project = Project::open(scratch.root, std::nullopt).value();
    Result<std::string> file = resolveRequire(*project, project->absolute(from), request);
    if (!file)
        return file.error().message;
    return file->starts_with('@') ? *file : project->relative(*file);
}

TEST(Resolver, ReadsAnInitFilesPathsBothWays)
{
    Scratch scratch;
    for (const char* file : {"x.luau", "pkg/x.luau", "pkg/only.luau"})
        scratch.write(file);
    EXPECT_EQ(resolve(scratch, "pkg/init.luau", "./x"), "x.luau");
    EXPECT_EQ(resolve(scratch, "pkg/init.luau", "./only"), "pkg/only.luau");
    scratch.write("lest.toml");
    EXPECT_EQ(resolve(scratch, "pkg/init.luau", "./x"), "pkg/x.luau");
}

TEST(Resolver, RefusesTwoCandidatesUnlessOneIsNamed)
{
    Scratch scratch;
    scratch.write("x.luau");
    scratch.write("x/init.lua");
    EXPECT_EQ(resolve(scratch, "a.luau", "./x"), "it could mean x.luau or x/init.lua; rename one");
    EXPECT_EQ(resolve(scratch, "a.luau", "./x.luau"), "x.luau");
}

TEST(Resolver, TakesTheNearestAliasAndFollowsChains)
{
    Scratch scratch;
    scratch.write(
        ".luaurc", R"({ "aliases": { "Lib": "./far", /* both */ "Util": "@lib/util", "a": "@b", "b": "@a", } })"
    );
    scratch.write("inner/.config.luau", "return { luau = { aliases = { lib = './' .. 'near' } } }");
    scratch.write("far/util.luau");
    scratch.write("inner/near/util.luau");
    EXPECT_EQ(resolve(scratch, "inner/a.luau", "@LIB/util"), "inner/near/util.luau");
    EXPECT_EQ(resolve(scratch, "inner/a.luau", "@util"), "far/util.luau");
    EXPECT_THAT(resolve(scratch, "a.luau", "@a"), HasSubstr("without end"));
}

TEST(Resolver, NamesABrokenAliasFile)
{
    Scratch scratch;
    scratch.write("a/.luaurc", "{\n\"aliases\": nope }");
    scratch.write("b/.luaurc", "{}");
    scratch.write("b/.config.luau", "return {}");
    scratch.write("c/.config.luau", "local t = {} while true do t[#t + 1] = buffer.create(1e6) end");
    EXPECT_THAT(resolve(scratch, "a/x.luau", "@x"), HasSubstr("a/.luaurc: parse error at line 2"));
    EXPECT_THAT(resolve(scratch, "b/x.luau", "@x"), HasSubstr("keep only one"));
    EXPECT_THAT(resolve(scratch, "c/x.luau", "@x"), HasSubstr("64 MiB"));
}

TEST(Resolver, GivesOneFrameworkByEveryRoute)
{
    Scratch scratch;
    scratch.write(".luaurc", R"({ "aliases": { "lest": "./elsewhere", "t": ".lest/core" } })");
    for (const char* request : {"@mohs", "@lest", "@t", "../.lest/core", "../.lest/core/init.luau"})
        EXPECT_EQ(resolve(scratch, "src/a.luau", request), "@mohs/init") << request;
    EXPECT_EQ(resolve(scratch, "a.luau", "@lest/format"), "@mohs/format");
}

TEST(Resolver, SuggestsTheMend)
{
    Scratch scratch;
    scratch.write("Shared/Wallet.luau");
    EXPECT_THAT(resolve(scratch, "a.luau", "./Shared/walet"), HasSubstr("Did you mean \"Wallet\"?"));
    EXPECT_THAT(resolve(scratch, "a.luau", "Wallet"), HasSubstr("must start with ./"));
    EXPECT_THAT(resolve(scratch, "a.luau", "./Shared"), HasSubstr("has no init.luau"));
    EXPECT_THAT(resolve(scratch, "a.luau", "@std/fs"), HasSubstr("--backend lute"));
}

TEST(Resolver, ReachesAnyModuleFromAnyOtherByEverySpelling)
{
    checkProperty(
        []
        {
            Scratch scratch;
            auto place = [&](const std::string& name)
            {
                Strings parts = drawPieces({"a", "b", "c d", "ż.spec"}, 3);
                parts.push_back(name);
                return join(parts, "/");
            };
            std::string ending = *rc::gen::element<std::string>(".luau", ".lua", "/init.luau", "/init.lua");
            std::string target = place("target");
            std::string from = place("from");
            scratch.write(target + ending);
            scratch.write(".luaurc", R"({ "aliases": { "root": "." } })");

            // A module and the init file of a folder of its name read paths alike.
            std::string file = from + *rc::gen::element<std::string>(".luau", "/init.luau");
            std::string way = path::relative("/" + target, path::parent("/" + from));
            for (const std::string& request : {"./" + way, "./detour/../" + way, "@root/" + target, "@self/../" + way})
                RC_ASSERT(resolve(scratch, file, request) == target + ending);
        }
    );
}

} // namespace

} // namespace mohs
