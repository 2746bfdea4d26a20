#pragma once

#include "roblox/reflection.h"

#include <lua.h>

#include <string>

namespace mohs
{

/// Makes the metatables of enums and their items. Once for each VM.
void openEnumTypes(lua_State* L);
/// Pushes what scripts know as `Enum`.
void pushEnums(lua_State* L);

// The same userdata every time.
void pushEnum(lua_State* L, const Enum& type);
void pushEnumItem(lua_State* L, const EnumItem& item);
/// Roblox must have the item.
void pushEnumItem(lua_State* L, std::string_view type, std::string_view item);

/// Roblox must have the item.
const EnumItem& enumItem(std::string_view type, std::string_view item);
/// Such as `Enum.Material.Wood`.
std::string fullNameOf(const EnumItem& item);

/// Null unless the value at `index` is an item, of any enum.
const EnumItem* toEnumItem(lua_State* L, int index);
/// The item at `index`, which as in Roblox may also be given by name or number. Null for anything else.
const EnumItem* toEnumItem(lua_State* L, int index, std::string_view type);
const EnumItem& checkEnumItem(lua_State* L, int index, std::string_view type);
const EnumItem& optionalEnumItem(lua_State* L, int index, std::string_view type, std::string_view fallback);

} // namespace mohs
