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

inline std::string_view bytesOfBuffer(lua_State* L, int index)
{
    size_t size = 0;
    const void* bytes = lua_tobuffer(L, index, &size);
    return {static_cast<const char*>(bytes), size};
}

inline void pushBuffer(lua_State* L, std::string_view bytes)
{
    bytes.copy(static_cast<char*>(lua_newbuffer(L, bytes.size())), bytes.size());
}

// For a C function to end with, as in `return give(L, true);`.
inline int give(lua_State* L, bool flag)
{
    lua_pushboolean(L, flag);
    return 1;
}

inline int give(lua_State* L, double number)
{
    lua_pushnumber(L, number);
    return 1;
}

inline int give(lua_State* L, std::string_view text)
{
    pushText(L, text);
    return 1;
}

/// Or it would be taken for a boolean.
int give(lua_State* L, const void* pointer) = delete;

inline int giveNil(lua_State* L)
{
    lua_pushnil(L);
    return 1;
}

std::optional<std::string> optionalText(lua_State* L, int index);

/// Raises `message` as an error of the nearest Luau caller.
[[noreturn]] void raise(lua_State* L, std::string_view message);

/// `pushSpecial` is offered each object first, and returns whether it has pushed a value for it.
void pushJson(lua_State* L, const Json& json, bool (*pushSpecial)(lua_State* L, const Json& object) = nullptr);

/// Raises `message` as it is, with no position before it.
[[noreturn]] void raiseBare(lua_State* L, std::string_view message);

/// Of the C function that is running.
const char* nameOfRunning(lua_State* L);
/// For a method that was called on something else than its own kind.
[[noreturn]] void raiseMissingColon(lua_State* L);

/// Reads the framework's `Failure` table.
Failure readFailure(lua_State* L, int index);

/// `file:line` of the innermost call on `thread` that is in a file of the user's, or nothing.
/// A line in a library or a helper says little, so `withCaller` adds the nearest one in another file.
std::string userLineOf(lua_State* thread, bool withCaller = false);

/// The calls in progress on `thread`, one a line.
std::string traceOf(lua_State* thread);

/// Sets C functions as fields of the table on top of the stack.
void setFunctions(lua_State* L, std::initializer_list<luaL_Reg> functions);

} // namespace mohs
