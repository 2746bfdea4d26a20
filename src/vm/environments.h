#pragma once

#include "vm/realm.h"

namespace mohs
{

/// The globals that a VM's modules see.
///
/// Luau caches library functions in a "safe" environment, which is much faster, and wrong once a test replaces one.
/// So every table that a cached value can come from is watched, and the first write to any of them ends the caching,
/// however the script came by the table. The framework has a frozen copy of the globals, which no test can disturb.
/// Under Roblox's globals each module also has a table of its own, with `script`.
class Environments
{
public:
    explicit Environments(Project& project);

    /// Takes the framework's copy of the globals as they now are.
    void install(lua_State* L);

    /// A thread whose globals are the module's. Luau caches a chunk's globals from those of the thread that loads it.
    lua_State* loaderFor(lua_State* L, const Module& module, Realm* realm);

    /// Pushes Roblox's globals as no test has changed them, whatever the project's own are, for realms to copy.
    void pushRobloxTemplate(lua_State* L);

    /// Call it for each table of globals that modules will see, on top of the stack, once it is filled.
    void watch(lua_State* L) const;

    /// Adds globals to those of a function.
    void inject(lua_State* L, int functionIndex, int globalsIndex);

    /// Pushes the globals that the user's modules share.
    void pushShared(lua_State* L) const;

    void restore();

private:
    void stopCaching();
    /// Gives `holder` globals of their own, from the metatable and the `script` on top of its stack.
    lua_State* withOwnGlobals(lua_State* holder);

    Project* project;
    lua_State* realmThread = nullptr;
    int templateRef = LUA_NOREF;
    lua_State* frameworkThread = nullptr;
    /// Its stack holds the shared globals, the metatable that leads to them, and the list of modules' own tables.
    lua_State* userThread = nullptr;
    bool isCaching = true;
};

} // namespace mohs
