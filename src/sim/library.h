#pragma once

#include "sim/universe.h"

// The handles that tests hold: universes, clocks, servers and clients. `luau/sim/types.luau` has their types.
namespace mohs
{

/// Pushes a table of the functions that `luau/sim` is made of.
void pushSimLibrary(lua_State* L);

/// Takes the options at `index`, if there are any.
void applyOptions(lua_State* L, Universe& universe, int index);
void pushUniverse(lua_State* L, Universe& universe);

void pushClock(lua_State* L, Universe& universe);
/// Null for any other value.
Universe* universeOfClockAt(lua_State* L, int index);
/// Takes a function and its arguments from index 2 up, and runs it to its end on the clock. The running C function
/// must return this.
int runOnClock(lua_State* L, Universe& universe);

/// For a server or a client.
void pushHandle(lua_State* L, SimulatedRealm& realm);

// `Sim.current`, `Sim.set` and `Sim.fire`.
int giveCurrent(lua_State* L);
int setAnyProperty(lua_State* L);
int fireAnySignal(lua_State* L);

} // namespace mohs
