#include "roblox/globals.h"

#include "vm/globals.h"
#include "vm/realm.h"
#include "vm/stack.h"

// `wait`, `delay`, `spawn` and the clocks that came before `task` and `os`.
namespace mohs
{

namespace
{

constexpr double kShortestWaitSeconds = 1.0 / 30;

int gameTime(lua_State* L)
{
    return give(L, Realm::of(L).time(L, TimeKind::Game));
}

int tick(lua_State* L)
{
    return give(L, Realm::of(L).time(L, TimeKind::Unix));
}

int wait(lua_State* L)
{
    double seconds = std::max(luaL_optnumber(L, 1, 0), kShortestWaitSeconds);
    if (lua_isyieldable(L))
        Realm::of(L).sleep(L, seconds);
    return lua_yield(L, 0);
}

int finishWait(lua_State* L, int /*status*/)
{
    return 1 + gameTime(L);
}

/// `delay(seconds, f)` and `spawn(f)`.
template<bool HasSeconds>
int delay(lua_State* L)
{
    constexpr int kFunction = HasSeconds ? 2 : 1;
    double seconds = std::max(HasSeconds ? luaL_optnumber(L, 1, 0) : 0, kShortestWaitSeconds);
    luaL_checktype(L, kFunction, LUA_TFUNCTION);
    lua_settop(L, kFunction);
    toThread(L, kFunction);
    lua_pushnumber(L, seconds);
    lua_pushnumber(L, Realm::of(L).time(L, TimeKind::Game) + seconds);
    Realm::of(L).delay(L, kFunction, seconds);
    return 0;
}

} // namespace

void openLegacyTiming(lua_State* L)
{
    lua_pushvalue(L, LUA_GLOBALSINDEX);
    setFunctions(
        L,
        {{"time", gameTime}, {"elapsedTime", gameTime}, {"tick", tick}, {"delay", delay<true>}, {"spawn", delay<false>}}
    );
    lua_pop(L, 1);
    lua_pushcclosurek(L, wait, "wait", 0, finishWait);
    lua_setglobal(L, "wait");
}

} // namespace mohs
