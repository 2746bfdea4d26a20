#include "cli/commands.h"
#include "sim/simulator.h"
#include "support.h"

#include <unistd.h>

namespace mohs
{

namespace
{

/// Building a class asserts that each of its behaviours names members that Roblox has.
TEST(Catalogue, BuildsEveryClass)
{
    for (const Behaviour& behaviour : simulatedClasses().behaviours)
        EXPECT_TRUE(findClassInfo(behaviour.className)) << behaviour.className;
    for (const ClassInfo& info : allClasses())
        EXPECT_EQ(simulatedClasses()[info.name].name(), info.name);
}

/// Reading each property is a test of its own, since one that needs the engine is skipped.
std::string specThatReadsEverything()
{
    std::string spec = R"(
        local T = require("@mohs")
        local function read(className, properties)
            for property in string.gmatch(properties, "%S+") do
                T.it(`{className}.{property}`, function()
                    local instance = Instance.new(className)
                    local value = instance[property]
                    T.expect(instance[property]).toEqual(value)
                end)
            end
        end
    )";
    for (const ClassInfo& info : allClasses())
    {
        // The tables call a Player creatable, but only Roblox's own scripts may make one.
        if (!info.isCreatable || info.name == "Player")
            continue;
        const Class& type = simulatedClasses()[info.name];
        Strings properties = type.memberNames();
        std::erase_if(
            properties, [&](const std::string& name) { return type[name].member->kind != Member::Kind::Property; }
        );
        spec += format("read('{}', '{}')\n", info.name, join(properties, " "));
    }
    return spec;
}

[[noreturn]] void simulateIn(const std::string& folder)
{
    // A death test keeps only what goes to stderr.
    dup2(2, 1);
    Result<Options> options = parseOptions({"--simulate", "--skip-engine-tests"});
    std::_Exit(runCommand(options.value(), folder, monotonicSeconds()));
}

TEST(CatalogueDeathTest, EveryPropertyOfEveryCreatableClassIsReadOrNeedsTheEngine)
{
    Scratch scratch;
    scratch.write("all.spec.luau", specThatReadsEverything());
    EXPECT_EXIT(simulateIn(scratch.root), testing::ExitedWithCode(0), "[0-9]{4} passed");
}

} // namespace

} // namespace mohs
