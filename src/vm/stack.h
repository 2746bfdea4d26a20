#pragma once

#include "platform/json.h"
#include "results/file_result.h"

#include <lua.h>
#include <lualib.h>

// Moving values between C++ and a Luau stack.
namespace mohs
{

inline void pushText(lua_State* L, std::string_view text)
{
    lua_pushlstring(L, text.data(), text.size());
}

inline std::string_view checkText(lua_State* L, int index)
{
    size_t size = 0;
    const char* text = luaL_checklstring(L, index, &size);
    return {text, size};
}

std::optional<std::string> optionalText(lua_State* L, int index);

/// Raises `message` as an error of the nearest Luau caller.
[[noreturn]] void raise(lua_State* L, std::string_view message);

void pushJson(lua_State* L, const Json& json);

/// Reads the framework's `Failure` table.
Failure readFailure(lua_State* L, int index);

/// The calls in progress on `thread`, one a line.
std::string traceOf(lua_State* thread);

/// Sets C functions as fields of the table on top of the stack.
void setFunctions(lua_State* L, std::initializer_list<luaL_Reg> functions);

} // namespace mohs
