#pragma once

#include "sim/server.h"

// What `client:fuzz` needs of remotes.
namespace mohs
{

/// The arguments of the first few calls that clients' own scripts made to one of the server's remotes.
struct SampleCalls
{
    std::vector<KeptValues> calls;
};

/// Hands the server's remote the values from `first` up, and pops them, as if the client had sent them just now. The
/// errors of its handlers fail nothing.
void receiveForged(lua_State* L, Instance& remote, Client& client, int first);

} // namespace mohs
