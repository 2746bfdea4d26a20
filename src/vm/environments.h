#pragma once

#include "vm/realm.h"

namespace mohs
{

/// The globals that a VM's modules see.
///
/// Luau caches library functions in a "safe" environment, which is much faster, and wrong once a test replaces one.
/// So the user's environments stay safe until a module is loaded that might do so. The framework has a frozen copy of
/// the globals, which no test can disturb. Under Roblox's globals each module also has a table of its own, with
/// `script`.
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

    /// Gives up the cached globals if code with these facts could make them wrong.
    void admit(const SourceFacts& facts);
    void stopCaching();

    /// Pushes the globals that the user's modules share.
    void pushShared(lua_State* L) const;

    void restore();

private:
    /// Gives `holder` globals of their own, from the metatable and the `script` on top of its stack.
    lua_State* withOwnGlobals(lua_State* holder);

    Project& project;
    lua_State* realmThread = nullptr;
    int templateRef = LUA_NOREF;
    lua_State* frameworkThread = nullptr;
    /// Its stack holds the shared globals, the metatable that leads to them, and the list of modules' own tables.
    lua_State* userThread = nullptr;
    bool isCaching = true;
};

} // namespace mohs
