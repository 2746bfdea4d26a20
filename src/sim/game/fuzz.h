#pragma once

#include "sim/server.h"

namespace mohs
{

/// How long a fuzz takes: a second of calls, and then time for their handlers, whose errors fail nothing until it ends.
constexpr Ticks kFuzzDuration = 30 * kSecond;

/// Begins to send the server's remote, or each that the client can see if that is null, what a modified client could.
void fuzz(lua_State* L, Client& client, Instance* remote);
bool isFuzzing(const Universe& universe);

} // namespace mohs
