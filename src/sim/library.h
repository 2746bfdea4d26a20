#pragma once

#include "sim/universe.h"

// The handles that tests hold: universes, clocks, servers and clients. `luau/sim/types.luau` has their types.
namespace mohs
{

/// Pushes a table with `universe` and `clock`.
void pushSimLibrary(lua_State* L);

/// Applies the options at `index`, if there are any, and pushes the universe's handle.
void pushUniverse(lua_State* L, Universe& universe, int optionsIndex);

void pushClock(lua_State* L, Universe& universe);
/// Null for any other value.
Universe* universeOfClockAt(lua_State* L, int index);
/// Takes a function and its arguments from index 2 up, and runs it to its end on the clock. The running C function
/// must return this.
int runOnClock(lua_State* L, Universe& universe);

void pushServer(lua_State* L, Server& server);

} // namespace mohs
