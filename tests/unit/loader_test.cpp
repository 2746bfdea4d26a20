#include "test_vm.h"

namespace mohs
{

namespace
{

/// Writes a module of the project, runs it as the spec's realm would, and gives its result as text, or its error.
std::string runModule(TestVm& vm, const std::string& name, std::string_view source)
{
    vm.scratch.write(name, source);
    vm.runtime.loader.pushChunk(vm.L, vm.modules.inProject(name), vm.runtime.home());
    lua_pcall(vm.L, 0, 1, 0);
    std::string text = luaL_tolstring(vm.L, -1, nullptr);
    lua_settop(vm.L, 0);
    return text;
}

} // namespace

TEST(Loader, RunsAModuleOnceUntilItIsForgotten)
{
    TestVm vm;
    vm.scratch.write("lib/count.luau", "_G.runs = (_G.runs or 0) + 1 return nil");
    std::string_view twice = "require('./count') require('../lib/count') return _G.runs";
    vm.scratch.write("lib/b.luau", twice);
    EXPECT_EQ(runModule(vm, "lib/a.luau", twice), "1");
    vm.runtime.loader.forgetModules(vm.L, vm.runtime.home());
    EXPECT_EQ(runModule(vm, "lib/b.luau", twice), "2");
}

TEST(Loader, NamesTheChainOfACycle)
{
    TestVm vm;
    vm.scratch.write("lib/a.luau", "return require('./b')");
    vm.scratch.write("lib/b.luau", "return require('./a')");
    EXPECT_THAT(runModule(vm, "lib/main.luau", "require('./a')"), HasSubstr("lib/a.luau -> lib/b.luau -> lib/a.luau"));
}

TEST(Loader, TriesAgainAfterAnError)
{
    TestVm vm;
    vm.scratch.write("lib/once.luau", "_G.tries = (_G.tries or 0) + 1 assert(_G.tries > 1) return _G.tries");
    EXPECT_EQ(runModule(vm, "lib/main.luau", "pcall(function() require('./once') end) return require('./once')"), "2");
}

TEST(Loader, LetsGoOfWhatItForgets)
{
    TestVm vm;
    vm.scratch.write("lib/big.luau", "return table.create(1e6, 0)");
    runModule(vm, "lib/main.luau", "require('./big')");
    vm.collect();
    size_t loaded = lua_totalbytes(vm.L, -1);
    vm.runtime.loader.forgetModules(vm.L, vm.runtime.home());
    vm.collect();
    EXPECT_LT(lua_totalbytes(vm.L, -1), loaded - 15000000);
}

TEST(ChunkNames, LeadBackToFilesWhereverTheyStandInAText)
{
    ChunkNames names;
    names.add("Workspace.My Gun", "src/gun.luau");
    names.add("Gun", "other.luau");
    std::string text = "Workspace.My Gun:3: jammed (Gun:12), ShotGun:1 at 10:30";
    names.mapToFiles(text);
    EXPECT_EQ(text, "src/gun.luau:3: jammed (other.luau:12), ShotGun:1 at 10:30");
}

} // namespace mohs
