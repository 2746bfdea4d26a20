#pragma once

#include <lua.h>

#include <string>

namespace mohs
{

/// What the simulator adds to a VM. It is made when `@mohs/sim` is first required, and lasts until the VM is restored.
class Extension
{
public:
    virtual ~Extension() = default;

    /// Pushes the functions that `luau/sim` is made of.
    virtual void pushLibrary(lua_State* L) = 0;
    /// These serve `Enum` and `Instance.new`, unless they return false.
    virtual bool pushEnum(lua_State* L, std::string_view name) = 0;
    virtual bool pushNewInstance(lua_State* L, std::string_view className) = 0;

    /// `awaited` waits, and the VM's own scheduler has nothing to run. Returns whether the thread could be woken.
    virtual bool runUntilResumed(lua_State* L, lua_State* awaited) = 0;
    /// Lines to add when a test has been ended from outside.
    virtual std::string describeWaits(lua_State* L) = 0;
    /// The same, for one that has run out of memory.
    [[nodiscard]] virtual std::string describeMemory() const = 0;
    /// Whether a new one could take its place.
    [[nodiscard]] virtual bool isUnused() const = 0;
    virtual void finishFile(lua_State* L) = 0;
};

} // namespace mohs
