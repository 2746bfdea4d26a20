#pragma once

#include "roblox/instance.h"

// What scripts do with an instance's members.
namespace mohs
{

/// The value at `index` as the property would hold it. Raises Roblox's error when it cannot.
Value checkPropertyValue(lua_State* L, int index, const Slot& property);
/// Raises unless the instance has a property of the name at `index`.
const Slot& checkProperty(lua_State* L, int index, const Instance& instance);

/// Pushes a value of this world's. One of a type that its scripts lack needs the engine, as `what`.
void pushFrom(lua_State* L, World& world, const Value& value, std::string_view what);

/// For a method that has code for only some of its uses.
[[noreturn]] void needEngineForMethod(lua_State* L);

} // namespace mohs
