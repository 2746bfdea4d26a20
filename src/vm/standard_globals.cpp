#include "vm/globals.h"

#include "vm/luau_internals.h"
#include "vm/runtime.h"
#include "vm/stack.h"

#include <cmath>

namespace mohs
{

namespace
{

int print(lua_State* L)
{
    std::string line;
    for (int i = 1, count = lua_gettop(L); i <= count; ++i)
    {
        luaL_tolstring(L, i, nullptr);
        line.append(i > 1 ? "\t" : "").append(checkText(L, -1));
        lua_pop(L, 1);
    }
    Runtime::of(L).recorder().print(line += '\n');
    return 0;
}

int collectGarbage(lua_State* L)
{
    std::string_view option = luaL_optstring(L, 1, "collect");
    if (option == "collect")
    {
        lua_gc(L, LUA_GCCOLLECT, 0);
        return 0;
    }
    if (option != "count")
        raise(L, R"(collectgarbage takes "collect" or "count")");
    lua_pushnumber(L, static_cast<double>(lua_totalbytes(L, -1)) / 1024);
    return 1;
}

int clock(lua_State* L)
{
    return give(L, Realm::of(L).time(L, TimeKind::Clock));
}

double unixTime(lua_State* L)
{
    return Realm::of(L).time(L, TimeKind::Unix);
}

/// Runs the library's own function, which is the upvalue, on the present arguments.
int callOriginal(lua_State* L)
{
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

int time(lua_State* L)
{
    if (!lua_isnoneornil(L, 1))
        return callOriginal(L);
    const FakeTimers* fake = Runtime::of(L).fakeTimersOf(Realm::of(L));
    return give(L, fake && fake->hasJestDates(L) ? unixTime(L) : std::floor(unixTime(L)));
}

int date(lua_State* L)
{
    // Local time is UTC on Roblox's servers, and a seed must not depend on where it runs.
    if (std::string pattern = luaL_optstring(L, 1, "%c");
        !pattern.starts_with('!') && (Realm::of(L).isSimulated() || !Runtime::of(L).clock.followsRealTime))
    {
        lua_settop(L, 2);
        pushText(L, '!' + pattern);
        lua_replace(L, 1);
    }
    if (lua_isnoneornil(L, 2))
    {
        lua_settop(L, 1);
        lua_pushnumber(L, std::floor(unixTime(L)));
    }
    return callOriginal(L);
}

/// The error is on top of the stack.
void reportCatch(lua_State* L)
{
    const Ref& listener = Runtime::of(L).file().catchListener;
    if (!listener)
        return;
    lua_rawcheckstack(L, 2);
    listener.push(L);
    lua_pushvalue(L, -2);
    lua_call(L, 1, 0);
}

} // namespace

void openStandardGlobals(lua_State* L)
{
    luaL_openlibs(L);
    internals::onCatch(L, reportCatch);
    lua_pushvalue(L, LUA_GLOBALSINDEX);
    setFunctions(L, {{"print", print}, {"warn", print}, {"collectgarbage", collectGarbage}});

    lua_getglobal(L, "os");
    setFunctions(L, {{"clock", clock}});
    for (auto [name, function] : {luaL_Reg{"time", time}, luaL_Reg{"date", date}})
    {
        lua_getfield(L, -1, name);
        lua_pushcclosure(L, function, name, 1);
        lua_setfield(L, -2, name);
    }
    lua_pop(L, 2);
}

} // namespace mohs
