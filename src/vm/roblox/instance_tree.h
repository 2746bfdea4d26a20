#pragma once

#include "vm/roblox/roblox.h"

#include <algorithm>
#include <array>

// Finding one's way among instances. Internal to `vm/roblox`.
namespace mohs
{

/// Adds `FindFirstChild`, `GetChildren`, `IsA` and their kin to the table on top of the stack.
void addTreeMethods(lua_State* L);

/// The instance that a method was called on.
const Instance& selfInstance(lua_State* L);
/// The same, unless only the engine knows what it holds.
const Instance& withKnownChildren(lua_State* L, const char* method);
const Instance& serviceNamed(lua_State* L, std::string_view name);
/// A child that a script takes for granted. The way to Jest's globals is there even when nothing is installed.
const Instance* expectedChild(lua_State* L, const Instance& parent, std::string_view name);
[[noreturn]] void touchMember(lua_State* L, const Instance& instance, std::string_view name);
[[noreturn]] void raiseMissing(lua_State* L, const Instance& instance, std::string_view name);

template<size_t Count>
bool isOneOf(std::string_view word, const std::array<std::string_view, Count>& words)
{
    return std::ranges::find(words, word) != words.end();
}

inline int give(lua_State* L, const Instance* instance)
{
    pushInstance(L, instance);
    return 1;
}

inline int give(lua_State* L, bool flag)
{
    lua_pushboolean(L, flag);
    return 1;
}

} // namespace mohs
