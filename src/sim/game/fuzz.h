#pragma once

#include "sim/server.h"

namespace mohs
{

/// Sends the server's remote, or each that the client can see if that is null, what a modified client could.
void fuzz(lua_State* L, Client& client, Instance* remote);

} // namespace mohs
