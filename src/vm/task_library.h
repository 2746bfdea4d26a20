#pragma once

struct lua_State;

namespace mohs
{

/// Takes a function, to call with each thread that `task` makes in the spec's own realm. Takes nil to stop.
int watchThreads(lua_State* L);

} // namespace mohs
