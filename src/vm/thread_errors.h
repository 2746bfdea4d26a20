#pragma once

#include "results/file_result.h"

struct lua_State;

// Errors that end a thread, on their way to the report. Each is on top of that thread's stack.
namespace mohs
{

/// As the test's report would give it. Nothing for the signal of a test that skips itself.
std::optional<Failure> describeThreadError(lua_State* thread, lua_State* running);

/// Fails the case that answers for `thread`.
void reportThreadError(lua_State* thread, lua_State* running);

/// Remembers where the error was raised, since it will be reported from elsewhere.
void carryTrace(lua_State* thread, std::string trace);
[[nodiscard]] Failure withCarriedTrace(lua_State* L, Failure failure);

} // namespace mohs
