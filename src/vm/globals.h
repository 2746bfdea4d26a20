#pragma once

#include <lua.h>

namespace mohs
{

/// Opens Luau's libraries, with `print`, `warn` and the clocks tied to the VM's test run.
void openStandardGlobals(lua_State* L);

/// Adds Roblox's `task` library, on the VM's scheduler.
void openTaskLibrary(lua_State* L);

/// Makes the argument at `index` a thread, if it is a function.
lua_State* toThread(lua_State* L, int index);

/// The table through which the framework's runner reaches this host. `luau/types.luau` has its contract.
void installRunnerHost(lua_State* L);
void pushRunnerHost(lua_State* L);

} // namespace mohs
