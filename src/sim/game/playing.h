#pragma once

#include "sim/server.h"

// What a test does in a player's stead. Each takes its arguments from index 2 up, and raises for what no player could
// do.
namespace mohs
{

void touch(lua_State* L, Server& server);
void click(lua_State* L, Client& client);
void press(lua_State* L, Client& client);
void typeText(lua_State* L, Client& client);
void trigger(lua_State* L, Client& client);

} // namespace mohs
