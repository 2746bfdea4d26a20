#pragma once

#include "vm/stack.h"

// What Roblox's userdata have in common.
namespace mohs
{

/// What `getmetatable` gives for any of them.
constexpr const char* kLockedMetatable = "The metatable is locked";

/// Pushes a locked metatable for values that refuse assignment, and whose `typeof` is `typeName`.
void pushNewMetatable(lua_State* L, const char* typeName, lua_CFunction toString);

[[noreturn]] void raiseNoMember(lua_State* L, std::string_view name, std::string_view owner);
[[noreturn]] void raiseCannotAssign(lua_State* L, std::string_view name);

/// Pushes a table of what `pushItem` pushes for each of `items`.
template<class Items, class PushItem>
void pushList(lua_State* L, const Items& items, const PushItem& pushItem)
{
    lua_createtable(L, static_cast<int>(items.size()), 0);
    int count = 0;
    for (const auto& item : items)
    {
        pushItem(item);
        lua_rawseti(L, -2, ++count);
    }
}

} // namespace mohs
