#pragma once

#include <lua.h>

#include <string>

namespace mohs
{

class Realm;

/// What the simulator adds to a VM. It is made when it is first needed, and lasts until the VM is restored.
class Extension
{
public:
    virtual ~Extension() = default;

    /// Pushes the functions that `luau/sim` is made of.
    virtual void pushLibrary(lua_State* L) = 0;
    /// Starts a universe, and returns its server or client for a spec to run on.
    virtual Realm& startRealmForSpec(lua_State* L) = 0;

    /// Lines to add when a test has been ended from outside.
    virtual std::string describeWaits(lua_State* L) = 0;
    /// Whether a new one could take its place.
    [[nodiscard]] virtual bool isUnused() const = 0;
    /// Returns how many threads its universes leave waiting.
    virtual size_t finishFile(lua_State* L) = 0;
};

} // namespace mohs
