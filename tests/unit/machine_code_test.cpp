#include "modules/compiler.h"
#include "support.h"
#include "vm/hot_functions.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

/// `load(source, how)`, where `how` is "interpreted", "uncached" or "native".
int load(lua_State* L)
{
    std::string_view how = checkText(L, 2);
    Result<Compiled> compiled = compileSource(checkText(L, 1), "generated", {});
    if (!compiled)
        raise(L, compiled.error().message);

    lua_clonetable(L, LUA_GLOBALSINDEX);
    lua_setsafeenv(L, -1, how != "uncached");
    if (luau_load(L, "=generated", compiled->bytecode.data(), compiled->bytecode.size(), lua_gettop(L)) != 0)
        lua_error(L);
    if (how == "native")
        static_cast<HotFunctions*>(lua_callbacks(L)->userdata)->compileChunk(L, -1, false);
    return 1;
}

} // namespace

TEST(MachineCode, GivesTheInterpretersBits)
{
    ASSERT_TRUE(Luau::CodeGen::isSupported());
    HotFunctions hotFunctions;
    std::unique_ptr<lua_State, void (*)(lua_State*)> state(luaL_newstate(), lua_close);
    lua_State* L = state.get();
    lua_callbacks(L)->userdata = &hotFunctions;
    luaL_openlibs(L);

    Result<Compiled> script = compileSource(*readFile(MOHS_TESTS_FOLDER "/machine_code.luau"), "machine_code", {});
    ASSERT_TRUE(script) << script.error().message;
    ASSERT_EQ(luau_load(L, "=machine_code", script->bytecode.data(), script->bytecode.size(), 0), 0);
    lua_pushcfunction(L, load, "load");
    lua_pushinteger(L, static_cast<int>(parseInteger(getEnvironment("PROGRAMS").value_or("")).value_or(1500)));
    ASSERT_EQ(lua_pcall(L, 2, 2, 0), LUA_OK) << lua_tostring(L, -1);
    EXPECT_GT(lua_tonumber(L, -2), 100000) << "too few calls gave a result";
    EXPECT_TRUE(checkText(L, -1).empty()) << checkText(L, -1);
}

} // namespace mohs
