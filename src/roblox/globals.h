#pragma once

#include <lua.h>

#include <cstdint>

// Roblox's globals. Each function that opens some is called once for each VM, and sets the globals of `L`.
namespace mohs
{

/// Those that need no engine, and for the others what says that a test needs it. Not `game` or `workspace`.
void openRobloxGlobals(lua_State* L);
/// Puts the simulated engine's in place of those others.
void openEngineGlobals(lua_State* L);

void openLegacyTiming(lua_State* L);
void openRandom(lua_State* L);
void openDateTime(lua_State* L);

void pushRandom(lua_State* L, uint64_t seed);
/// Pushes a function that only says that it needs the engine.
void pushEngineFunction(lua_State* L, const char* name, bool isSimulated = false);

} // namespace mohs
