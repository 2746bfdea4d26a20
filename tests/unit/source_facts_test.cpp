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

TEST(SourceFacts, NamesWhatIsLoadedOrMocked)
{
    SourceFacts facts = factsOf(
        "require('./a') jest.requireActual('./b') jest:mock('./c', f) jest.requireActual(script.Parent.D) "
        "print(spy.mock.calls, spy.mock.calls[1])"
    );
    EXPECT_THAT(facts.requests, ElementsAre("./a"));
    EXPECT_THAT(facts.possibleRequests, ElementsAre("./b", "./c"));
    EXPECT_EQ(facts.routes.size(), 1U);
    EXPECT_FALSE(facts.computesRequests);
    EXPECT_FALSE(facts.computesMocks);
}

TEST(SourceFacts, DoubtsALoaderThatItCannotFollow)
{
    for (const char* source :
         {"local load = jest.requireActual",
          "jest.requireActual(name)",
          "jest['requireActual']('./a')",
          "local name = 'requireActual'",
          "pcall(jest.requireActual, './a')",
          "getfenv().require('./a')",
          "server:require(name)"})
        EXPECT_TRUE(factsOf(source).computesRequests) << source;
    for (const char* source : {"local mock = jest.mock", "jest.mock(name, f)", "jest['doMock']('./a', f)"})
        EXPECT_TRUE(factsOf(source).computesMocks) << source;
}

} // namespace

} // namespace mohs
