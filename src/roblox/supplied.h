#pragma once

#include "roblox/instance.h"

// What a test gives for a member that needs the engine, for all instances of a class on a server and its clients.
namespace mohs
{

/// Takes a class's name, a member's, and a value or a function, from index 2 up.
void supply(lua_State* L, World& world);

/// Null when the test has given none.
const Value* suppliedValue(Instance& instance, const Slot& property);
/// False, with nothing pushed, when the test has given none.
bool pushSuppliedMethod(lua_State* L, Instance& instance, std::string_view name);

} // namespace mohs
