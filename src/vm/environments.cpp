#include "vm/environments.h"

#include "vm/roblox/roblox.h"

#include <utility>

namespace mohs
{

namespace
{

constexpr int kShared = 1;
constexpr int kMetatable = 2;
constexpr int kOwnTables = 3;

void pushFrozenCopyOfGlobals(lua_State* L)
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
    lua_setreadonly(L, -1, true);
    lua_setsafeenv(L, -1, true);
}

} // namespace

Environments::Environments(Project& project)
    : project(project)
{
}

void Environments::install(lua_State* L)
{
    frameworkThread = lua_newthread(L);
    lua_ref(L, -1);
    pushFrozenCopyOfGlobals(L);
    lua_setfenv(L, -2);

    userThread = lua_newthread(L);
    lua_ref(L, -1);
    lua_pop(L, 2);
    lua_setsafeenv(userThread, LUA_GLOBALSINDEX, true);
    lua_pushvalue(userThread, LUA_GLOBALSINDEX);
    lua_createtable(userThread, 0, 1);
    lua_pushvalue(userThread, kShared);
    lua_setfield(userThread, kMetatable, "__index");
    lua_createtable(userThread, 64, 0);
}

lua_State* Environments::loaderFor(const Module& module)
{
    if (module.embedded)
        return frameworkThread;
    if (project.globals == Globals::Plain)
        return userThread;

    // Running out of memory may have left something behind.
    lua_State* L = userThread;
    lua_settop(L, kOwnTables);
    lua_createtable(L, 0, 1);
    pushInstance(L, project.place->instanceOf(module.path));
    lua_rawsetfield(L, -2, "script");
    lua_pushvalue(L, kMetatable);
    lua_setmetatable(L, -2);
    if (isCaching)
    {
        lua_setsafeenv(L, -1, true);
        lua_pushvalue(L, -1);
        lua_rawseti(L, kOwnTables, lua_objlen(L, kOwnTables) + 1);
    }
    lua_replace(L, LUA_GLOBALSINDEX);
    return L;
}

void Environments::admit(const SourceFacts& facts)
{
    bool sharesGlobals = project.globals == Globals::Plain;
    if (facts.mayChangeLibraries || (sharesGlobals && facts.mayChangeGlobals))
        stopCaching();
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
