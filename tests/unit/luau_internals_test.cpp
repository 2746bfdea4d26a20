// What Mohs assumes of Luau beyond its public API. After an upgrade, these say which assumption has stopped holding.
#include "test_vm.h"
#include "vm/luau_internals.h"

#include <thread>

namespace mohs
{

namespace
{

/// Makes garbage, and gives the size of the heap at many moments and the address of a last table.
std::string historyOfHeap(lua_CFunction pause)
{
    TestVm vm;
    lua_pushcfunction(vm.L, pause, "pause");
    lua_setglobal(vm.L, "pause");
    return vm.run(R"(
        local sizes, kept = {}, {}
        for round = 1, 60 do
            for index = 1, 5000 do kept[index] = { round, tostring(index) } end
            pause()
            sizes[round] = collectgarbage("count")
        end
        return `{table.concat(sizes, " ")} {kept[1]}`)");
}

} // namespace

TEST(LuauInternals, TheCollectorIgnoresTheClockOnceItsTimestampIsReplaced)
{
    auto sometimesSlow = [](lua_State* /*L*/)
    {
        static int calls = 0;
        std::this_thread::sleep_for(std::chrono::milliseconds(++calls % 7));
        return 0;
    };
    EXPECT_EQ(historyOfHeap([](lua_State* /*L*/) { return 0; }), historyOfHeap(sometimesSlow));
}

TEST(LuauInternals, OnlyTheLowHalfOfAnAddressShowsOrOrdersKeys)
{
    std::string_view source = R"(
        local set, order = {}, ""
        for index = 1, 200 do set[{}] = index end
        for key, index in set do order ..= index end
        return tostring(set) .. order)";
    TestVm first;
    TestVm second;
    ASSERT_NE(first.L, second.L);
    EXPECT_THAT(first.run(source), testing::AllOf(testing::StartsWith("table: 0x00000000"), second.run(source)));
}

TEST(LuauInternals, CoverageCountsLieInTheBytecodeAndCanBeTaken)
{
    TestVm vm;
    Result<Compiled> compiled = compileSource("for _ = 1, 3 do\n_G.x = 1\nend", "counted", {.coverage = true});
    ASSERT_EQ(luau_load(vm.L, "=counted", compiled->bytecode.data(), compiled->bytecode.size(), 0), 0);
    auto hitsAfterACall = [&]
    {
        lua_pushvalue(vm.L, -1);
        lua_call(vm.L, 0, 0);
        std::map<int, int> hits;
        internals::takeHits(internals::functionAt(vm.L, -1), [&](int line, int count) { hits[line] = count; });
        return hits[2];
    };
    EXPECT_EQ(hitsAfterACall(), 3);
    EXPECT_EQ(hitsAfterACall(), 3);
}

TEST(LuauInternals, MostOfAPageIsUntouchedAndNeedsNoSaving)
{
    Arena arena(false);
    arena.restore({}, true);
    lua_State* L = lua_newstate(Arena::reallocate, &arena);
    luaL_openlibs(L);
    std::optional<Arena::Image> image = arena.copy();
    ASSERT_TRUE(image);
    EXPECT_LT(image->bytes.size(), image->state.taken / 2);

    // What was left out must be nothing that Luau reads.
    for (int round = 0; round < 2; ++round)
    {
        arena.restore(*image, round == 0);
        for (int index = 0; index < 10000; ++index)
        {
            lua_pushstring(L, std::to_string(index).c_str());
            lua_setglobal(L, lua_tostring(L, -1));
        }
        lua_gc(L, LUA_GCCOLLECT, 0);
        EXPECT_EQ(lua_getglobal(L, "9999"), LUA_TSTRING);
        EXPECT_EQ(lua_getglobal(L, "math"), LUA_TTABLE);
    }
}

TEST(LuauInternals, EveryWayToWriteAWatchedTableIsSeen)
{
    for (std::string_view write :
         {"t.x = 1",
          "t[1] = 1",
          "rawset(t, 'x', 1)",
          "table.insert(t, 1)",
          "table.clear(t)",
          "setmetatable(t, {})",
          "table.move({ 1 }, 1, 1, 1, t)",
          "table.remove(t)",
          "table.sort(t)"})
    {
        TestVm vm;
        lua_newtable(vm.L);
        lua_pushinteger(vm.L, 5);
        lua_rawseti(vm.L, -2, 1);
        ASSERT_TRUE(internals::watchTable(vm.L, -1));
        vm.load(format("local t = ... assert(not table.isfrozen(t)) {}", write));
        lua_pushvalue(vm.L, -2);
        ASSERT_EQ(lua_pcall(vm.L, 1, 0, 0), LUA_OK) << write;
        EXPECT_FALSE(internals::unwatchTable(vm.L, -1)) << write;
    }
}

TEST(LuauInternals, AThreadKeepsItsUniverseAlive)
{
    TestVm vm;
    vm.runtime.extension(vm.L).pushLibrary(vm.L);
    lua_setglobal(vm.L, "sim");
    std::ignore = vm.run("_G.thread = sim.universe():server():spawn(coroutine.yield)");
    vm.runtime.clock.startTest();
    vm.collect();
    EXPECT_GT(vm.runtime.heap.size(), 0U);
    EXPECT_EQ(internals::allSuspendedThreads(vm.L).size(), 1U);
    std::ignore = vm.run("_G.thread = nil");
    vm.collect();
    EXPECT_EQ(vm.runtime.heap.size(), 0U);
}

TEST(LuauInternals, MathRandomDrawsFromTheStateThatWeSet)
{
    TestVm vm;
    internals::randomState(vm.L) = 7;
    std::string first = vm.run("return math.random()");
    EXPECT_NE(vm.run("return math.random()"), first);
    internals::randomState(vm.L) = 7;
    EXPECT_EQ(vm.run("return math.random()"), first);
}

TEST(LuauFlags, SyntaxThatRobloxHasShippedParses)
{
    for (std::string_view source :
         {"const x = 1 return x",
          "export local x = 1",
          "local function f<T>(x: T) end f<<number>>(1)",
          "type function t() return types.any end",
          "@native local function f() end",
          "local x = 7 x //= 2"})
        EXPECT_EQ(errorOf(compileSource(source, "shipped", {})), "(no error)") << source;
}

} // namespace mohs
