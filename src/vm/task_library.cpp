#include "vm/task_library.h"

#include "vm/globals.h"
#include "vm/runtime.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

constexpr const char* kListenerKey = "mohs.threadListener";

/// As `toThread`, and tells the listener of one that is new.
lua_State* toWatchedThread(lua_State* L, int index)
{
    bool isNew = lua_isfunction(L, index);
    lua_State* thread = toThread(L, index);
    if (!isNew)
        return thread;
    if (lua_rawgetfield(L, LUA_REGISTRYINDEX, kListenerKey) == LUA_TFUNCTION &&
        &Realm::ofThread(thread) == &Runtime::of(L).home())
    {
        lua_pushvalue(L, index);
        lua_call(L, 1, 0);
    }
    else
        lua_pop(L, 1);
    return thread;
}

int spawn(lua_State* L)
{
    lua_State* thread = toWatchedThread(L, 1);
    int status = lua_costatus(L, thread);
    if (status != LUA_COSUS)
        raise(
            L,
            status == LUA_COFIN || status == LUA_COERR ? "cannot resume dead coroutine"
                                                       : "cannot resume non-suspended coroutine"
        );

    int count = lua_gettop(L) - 1;
    lua_rawcheckstack(thread, count);
    lua_xmove(L, thread, count);
    Runtime::of(L).scheduler.resume(L, thread, count);
    return 1;
}

int defer(lua_State* L)
{
    toWatchedThread(L, 1);
    Runtime::of(L).scheduler.defer(L, 1);
    lua_settop(L, 1);
    return 1;
}

int delay(lua_State* L)
{
    double seconds = luaL_optnumber(L, 1, 0);
    toWatchedThread(L, 2);
    Realm::of(L).delay(L, 2, seconds);
    lua_settop(L, 2);
    return 1;
}

int wait(lua_State* L)
{
    double seconds = luaL_optnumber(L, 1, 0);
    if (lua_isyieldable(L))
        Realm::of(L).sleep(L, seconds);
    return lua_yield(L, 0);
}

/// For the thread at index 1.
void cancelFakeTimers(lua_State* L)
{
    if (const FakeTimers& fake = Runtime::of(L).file().fakeTimers; fake.areOn())
        fake.cancel(L, 1);
}

int cancelThread(lua_State* L)
{
    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_State* thread = lua_tothread(L, 1);
    int status = lua_costatus(L, thread);
    if (status == LUA_CORUN || status == LUA_CONOR)
        raise(L, "cannot cancel a thread that is running");
    lua_resetthread(thread);
    cancelFakeTimers(L);
    return 0;
}

/// `coroutine.close`. The library's own is the upvalue.
int closeCoroutine(lua_State* L)
{
    int results = lua_tocfunction(L, lua_upvalueindex(1))(L);
    cancelFakeTimers(L);
    return results;
}

} // namespace

lua_State* toThread(lua_State* L, int index)
{
    if (lua_isthread(L, index))
        return lua_tothread(L, index);
    if (!lua_isfunction(L, index))
        luaL_typeerror(L, index, "function or thread");

    lua_State* thread = lua_newthread(L);
    if (const Realm* realm = Realm::boundTo(L))
        realm->adopt(thread);
    lua_xpush(L, thread, index);
    lua_replace(L, index);
    return thread;
}

int watchThreads(lua_State* L)
{
    lua_settop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, kListenerKey);
    return 0;
}

void openTaskLibrary(lua_State* L)
{
    lua_createtable(L, 0, 5);
    setFunctions(L, {{"spawn", spawn}, {"defer", defer}, {"delay", delay}, {"wait", wait}, {"cancel", cancelThread}});
    lua_setglobal(L, "task");

    lua_getglobal(L, "coroutine");
    lua_getfield(L, -1, "close");
    lua_pushcclosure(L, closeCoroutine, "close", 1);
    lua_setfield(L, -2, "close");
    lua_pop(L, 1);
}

} // namespace mohs
