#include "vm/environments.h"

#include "vm/luau_internals.h"
#include "vm/runtime.h"
#include "vm/stack.h"

#include <utility>

namespace mohs
{

namespace
{

/// The one value on the stack of the shared thread, and of the modules' thread.
constexpr int kHeld = 1;

lua_State* makeLastingThread(lua_State* L)
{
    lua_State* thread = lua_newthread(L);
    lua_ref(L, -1);
    lua_pop(L, 1);
    return thread;
}

/// Pushes a copy of the thread's globals, with copies of the libraries in them.
void pushCopyOfGlobals(lua_State* L)
{
    lua_clonetable(L, LUA_GLOBALSINDEX);
    for (int at = 0; (at = lua_rawiter(L, LUA_GLOBALSINDEX, at)) >= 0; lua_pop(L, 2))
    {
        if (!lua_istable(L, -1) || lua_rawequal(L, -1, LUA_GLOBALSINDEX))
            continue;
        lua_pushvalue(L, -2);
        lua_clonetable(L, -2);
        lua_rawset(L, -5);
    }
}

/// Luau caches at most `a.b.c`, which reads the globals and two levels of tables below them.
constexpr int kCachedLevels = 2;

/// Watches the table on top of the stack, and those up to `levels` below it.
void watchLevels(lua_State* L, int levels)
{
    if (!internals::watchTable(L, -1) || levels == 0)
        return;
    lua_rawcheckstack(L, 2);
    int table = lua_gettop(L);
    for (int at = 0; (at = lua_rawiter(L, table, at)) >= 0; lua_pop(L, 2))
    {
        bool isForScripts = levels == kCachedLevels && lua_istable(L, -1) && lua_type(L, -2) == LUA_TSTRING &&
                            (checkText(L, -2) == "_G" || checkText(L, -2) == "shared");
        // The compiler never caches what those two hold.
        if (lua_istable(L, -1) && !isForScripts)
            watchLevels(L, levels - 1);
    }
}

} // namespace

void Environments::install(lua_State* L)
{
    internals::onWatchedWrite([](lua_State* writer) { Runtime::of(writer).environments.stopCaching(); });

    frameworkThread = makeLastingThread(L);
    pushCopyOfGlobals(frameworkThread);
    lua_setreadonly(frameworkThread, -1, true);
    lua_setsafeenv(frameworkThread, -1, true);
    lua_replace(frameworkThread, LUA_GLOBALSINDEX);

    sharedThread = makeLastingThread(L);
    lua_setsafeenv(sharedThread, LUA_GLOBALSINDEX, true);
    lua_createtable(sharedThread, 0, 1);
    lua_pushvalue(sharedThread, LUA_GLOBALSINDEX);
    watch(sharedThread);
    lua_setfield(sharedThread, kHeld, "__index");

    // Weak, since a module's globals lead to its whole universe.
    moduleThread = makeLastingThread(L);
    lua_createtable(moduleThread, 0, 16);
    lua_createtable(moduleThread, 0, 1);
    lua_pushliteral(moduleThread, "k");
    lua_setfield(moduleThread, -2, "__mode");
    lua_setmetatable(moduleThread, kHeld);
}

void Environments::pushSimulatedGlobals(lua_State* L)
{
    if (!simulatedGlobals)
    {
        lua_State* thread = lua_newthread(L);
        pushCopyOfGlobals(frameworkThread);
        lua_xmove(frameworkThread, thread, 1);
        lua_pushvalue(thread, -1);
        lua_replace(thread, LUA_GLOBALSINDEX);
        Runtime::of(L).engine->openSimulatedGlobals(thread);
        simulatedGlobals = Ref(thread, 1, nullptr);
        lua_pop(L, 1);
    }
    simulatedGlobals.push(L);
}

void Environments::pushSharedScope(lua_State* L) const
{
    lua_xpush(sharedThread, L, kHeld);
}

lua_State* Environments::threadForCode(lua_State* L, Realm& realm, bool hasScript)
{
    if (!hasScript && !realm.isSimulated())
        return sharedThread;

    lua_rawcheckstack(L, 4);
    if (!hasScript)
        lua_pushnil(L);
    lua_createtable(L, 0, 1);
    lua_insert(L, -2);
    lua_rawsetfield(L, -2, "script");
    realm.pushScope(L);
    lua_setmetatable(L, -2);

    // Running out of memory may have left something behind.
    lua_settop(moduleThread, kHeld);
    lua_xmove(L, moduleThread, 1);
    if (isCaching)
    {
        lua_setsafeenv(moduleThread, -1, true);
        lua_pushvalue(moduleThread, -1);
        lua_pushboolean(moduleThread, true);
        lua_rawset(moduleThread, kHeld);
    }
    lua_replace(moduleThread, LUA_GLOBALSINDEX);
    return moduleThread;
}

void Environments::watch(lua_State* L) const
{
    if (isCaching)
        watchLevels(L, kCachedLevels);
}

void Environments::inject(lua_State* L, int functionIndex, int globalsIndex)
{
    lua_getfenv(L, functionIndex);
    int environment = lua_gettop(L);
    bool wasWatched = internals::unwatchTable(L, environment);
    for (int at = 0; (at = lua_rawiter(L, globalsIndex, at)) >= 0;)
    {
        // A global that was nil is in no cache.
        lua_pushvalue(L, -2);
        if (lua_rawget(L, environment) != LUA_TNIL && !lua_rawequal(L, -1, -2))
            stopCaching();
        lua_pop(L, 1);
        if (lua_istable(L, -1))
            watchLevels(L, kCachedLevels - 1);
        lua_rawset(L, environment);
    }
    if (wasWatched)
        internals::watchTable(L, environment);
    lua_pop(L, 1);
}

void Environments::stopCaching()
{
    if (!std::exchange(isCaching, false))
        return;
    lua_setsafeenv(sharedThread, LUA_GLOBALSINDEX, false);
    for (int at = 0; (at = lua_rawiter(moduleThread, kHeld, at)) >= 0; lua_pop(moduleThread, 2))
        lua_setsafeenv(moduleThread, -2, false);
}

} // namespace mohs
