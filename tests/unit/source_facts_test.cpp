#include "support.h"

#include "modules/compiler.h"

namespace mohs
{

namespace
{

SourceFacts factsOf(std::string_view source)
{
    return compileSource(source, "f", {}).value().facts;
}

TEST(SourceFacts, SeesEveryRouteToALibrary)
{
    for (const char* source :
         {"os.clock = nil",
          "function string.trim() end",
          "math.pi += 1",
          "rawset(math, 'x', 1)",
          "os['clock'] = 1",
          "local m = math; local n = m; n.x = 1",
          "local m = math; return function() return m end",
          "_G.x = 1",
          "_G.math.floor = nil",
          "local g = _G",
          "getfenv().x = 1",
          "getmetatable('').__index.x = 1",
          "table:insert(1)",
          "local t = { task }",
          "(math :: any).x = 1",
          "local a, b = 1, 2, f(os)"})
        EXPECT_TRUE(contains(source, "_G") ? factsOf(source).mayChangeGlobals : factsOf(source).mayChangeLibraries)
            << source;
}

TEST(SourceFacts, LeavesOrdinaryUseAlone)
{
    SourceFacts facts = factsOf("local m = math; local floor = m.floor; print(_G.DEBUG, os.clock(), require('./a'))");
    EXPECT_FALSE(facts.mayChangeLibraries);
    EXPECT_FALSE(facts.mayChangeGlobals);
    EXPECT_THAT(facts.requests, ElementsAre("./a"));
    EXPECT_TRUE(factsOf("print = nil").mayChangeGlobals);
}

} // namespace

} // namespace mohs
