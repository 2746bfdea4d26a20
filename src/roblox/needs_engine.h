#pragma once

#include <lua.h>

#include <string_view>

namespace mohs
{

/// Gives the running test the verdict "needs engine", which no `pcall` undoes, and raises. A module that catches this
/// while it loads is only asking what there is, and gets a note instead. `isSimulated` says that `--simulate` has it.
[[noreturn]] void needEngine(lua_State* L, std::string_view api, bool isSimulated = false);

} // namespace mohs
