#pragma once

#include <lua.h>

namespace mohs
{

void pushEmptySharedTable(lua_State* L);

} // namespace mohs
