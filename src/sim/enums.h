#pragma once

#include <lua.h>

#include <string>

// The enums that the simulated services take and give.
namespace mohs
{

/// False when there is no such enum.
bool pushEnumType(lua_State* L, std::string_view type);
void pushEnumItem(lua_State* L, std::string_view type, std::string_view item);

/// The name of the item at `index`, which as in Roblox may also be given by name or number. Empty for anything else.
std::string_view toEnumItem(lua_State* L, int index, std::string_view type);
std::string_view checkEnumItem(lua_State* L, int index, std::string_view type);

} // namespace mohs
