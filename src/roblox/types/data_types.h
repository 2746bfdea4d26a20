#pragma once

#include "roblox/type.h"

#include <lua.h>

namespace mohs
{

/// Makes the metatables of the data types, sets their libraries as globals, and completes the global `utf8`, which
/// must still be writable. Once for each VM, after Luau's own libraries and `openEnumTypes`.
void openDataTypes(lua_State* L);

/// What `typeof` gives for a value of this type.
const char* typeNameOf(Type type);

} // namespace mohs
