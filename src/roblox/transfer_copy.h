#pragma once

#include <lua.h>

#include <functional>

namespace mohs
{

/// Pushes the copy of a value that is no table.
using PushLeaf = std::function<void(lua_State* L, int index)>;

/// Pushes a copy of a data type of plain bytes, since some can be changed in place, or else the value itself.
void pushUnshared(lua_State* L, int index);

/// Pushes a copy as Roblox makes one of an event's argument: tables are new, without metatables, and keyed by strings
/// unless they are arrays. Without `pushLeaf`, other values are as `pushUnshared` gives them.
void pushTransferCopy(lua_State* L, int index, const PushLeaf& pushLeaf = {});

} // namespace mohs
