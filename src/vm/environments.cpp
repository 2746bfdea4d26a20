#include "vm/environments.h"

#include "vm/luau_internals.h"
#include "vm/machine.h"
#include "vm/roblox/roblox.h"

#include <utility>

namespace mohs
{

namespace
{

constexpr int kShared = 1;
constexpr int kMetatable = 2;
constexpr int kOwnTables = 3;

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

Environments::Environments(Project& project)
    : project(&project)
{
    internals::onWatchedWrite([](lua_State* L) { Machine::of(L).environments.stopCaching(); });
}

void Environments::install(lua_State* L)
{
    frameworkThread = lua_newthread(L);
    lua_ref(L, -1);
    pushCopyOfGlobals(L);
    lua_setreadonly(L, -1, true);
    lua_setsafeenv(L, -1, true);
    lua_setfenv(L, -2);

    userThread = lua_newthread(L);
    lua_ref(L, -1);
    lua_pop(L, 2);
    lua_setsafeenv(userThread, LUA_GLOBALSINDEX, true);
    lua_pushvalue(userThread, LUA_GLOBALSINDEX);
    watch(userThread);
    lua_createtable(userThread, 0, 1);
    lua_pushvalue(userThread, kShared);
    lua_setfield(userThread, kMetatable, "__index");
    lua_createtable(userThread, 64, 0);
}

void Environments::restore()
{
    isCaching = true;
    realmThread = nullptr;
    templateRef = LUA_NOREF;
}

void Environments::pushRobloxTemplate(lua_State* L)
{
    if (templateRef == LUA_NOREF)
    {
        realmThread = lua_newthread(frameworkThread);
        lua_ref(frameworkThread, -1);
        lua_pop(frameworkThread, 1);
        pushCopyOfGlobals(realmThread);
        templateRef = lua_ref(realmThread, -1);
        lua_replace(realmThread, LUA_GLOBALSINDEX);
        if (project->globals == Globals::Plain)
            openRobloxGlobals(realmThread);
    }
    lua_getref(L, templateRef);
}

lua_State* Environments::loaderFor(lua_State* L, const Module& module, Realm* realm)
{
    if (realm)
    {
        realm->pushModuleScope(L, module);
        lua_settop(realmThread, 0);
        lua_xmove(L, realmThread, 2);
        return withOwnGlobals(realmThread);
    }
    if (module.embedded)
        return frameworkThread;
    if (project->globals == Globals::Plain)
        return userThread;

    // Running out of memory may have left something behind.
    lua_settop(userThread, kOwnTables);
    lua_pushvalue(userThread, kMetatable);
    pushInstance(userThread, project->place->instanceOf(module.path));
    return withOwnGlobals(userThread);
}

lua_State* Environments::withOwnGlobals(lua_State* holder)
{
    lua_createtable(holder, 0, 1);
    lua_replace(holder, LUA_GLOBALSINDEX);
    lua_rawsetfield(holder, LUA_GLOBALSINDEX, "script");
    lua_setmetatable(holder, LUA_GLOBALSINDEX);
    if (isCaching)
    {
        lua_setsafeenv(holder, LUA_GLOBALSINDEX, true);
        lua_pushvalue(holder, LUA_GLOBALSINDEX);
        lua_xmove(holder, userThread, 1);
        lua_rawseti(userThread, kOwnTables, lua_objlen(userThread, kOwnTables) + 1);
    }
    return holder;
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
    lua_setsafeenv(userThread, kShared, false);
    for (int at = 0; (at = lua_rawiter(userThread, kOwnTables, at)) >= 0; lua_pop(userThread, 2))
        lua_setsafeenv(userThread, -1, false);
}

void Environments::pushShared(lua_State* L) const
{
    lua_xpush(userThread, L, kShared);
}

} // namespace mohs
