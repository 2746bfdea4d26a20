#pragma once

#include <lua.h>

// All that Mohs needs of Luau beyond its public API. tests/unit/luau_internals_test.cpp checks each assumption.
namespace mohs::internals
{

/// Has the table's next write reported, just before it happens. Scripts cannot tell. Returns false if it was watched
/// already. A frozen table needs no watching, and stays as it is.
bool watchTable(lua_State* L, int index);
/// Returns whether it was watched.
bool unwatchTable(lua_State* L, int index);
/// For every VM of the process. Only the first call counts.
void onWatchedWrite(void (*listener)(lua_State* L));

/// Makes this VM's `pcall` and `xpcall` call the listener, with the error that they have caught on top of the stack.
/// Every VM gets the first call's listener.
void onCatch(lua_State* L, void (*listener)(lua_State* L));

/// As `lua_callyieldable`, but not counted among the 200 calls that may nest on the system's stack.
int callUncounted(lua_State* L, int argumentCount, int resultCount);

} // namespace mohs::internals
