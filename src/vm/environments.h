#pragma once

#include "vm/heap.h"

namespace mohs
{

class Realm;

/// The globals that a VM's modules see.
///
/// Luau caches library functions in a "safe" environment, which is much faster, and wrong once a test replaces one.
/// So every table that a cached value can come from is watched, and the first write to any of them ends the caching,
/// however the script came by the table. The framework has a frozen copy of the globals, which no test can disturb.
/// Under Roblox's globals each module also has a table of its own, with `script`.
class Environments
{
public:
    /// Takes the framework's copy of the globals as they now are.
    void install(lua_State* L);

    // Luau caches a chunk's globals from those of the thread that loads it, so these give a thread to load one on.
    [[nodiscard]] lua_State* threadForFramework() const { return frameworkThread; }
    /// With `hasScript`, the code gets globals of its own, and their `script` is popped from the stack.
    lua_State* threadForCode(lua_State* L, Realm& realm, bool hasScript);

    /// Pushes what simulated realms copy their globals from, which no test has changed.
    void pushSimulatedGlobals(lua_State* L);
    /// Pushes the metatable that leads to the globals of the spec's own realm.
    void pushSharedScope(lua_State* L) const;

    /// Call it for each table of globals that modules will see, on top of the stack, once it is filled.
    void watch(lua_State* L) const;

    /// Adds globals to those of a function.
    void inject(lua_State* L, int functionIndex, int globalsIndex);

private:
    void stopCaching();

    lua_State* frameworkThread = nullptr;
    /// Its globals are the shared ones, and its stack holds the metatable that leads to them.
    lua_State* sharedThread = nullptr;
    /// Gets the globals of each module that has its own. Its stack holds a weak set of those that are cached.
    lua_State* moduleThread = nullptr;
    Ref simulatedGlobals;
    bool isCaching = true;
};

} // namespace mohs
