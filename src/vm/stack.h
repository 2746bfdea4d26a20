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

std::optional<std::string> optionalText(lua_State* L, int index);

/// Raises `message` as an error of the nearest Luau caller.
[[noreturn]] void raise(lua_State* L, std::string_view message);

/// `pushSpecial` is offered each object first, and returns whether it has pushed a value for it.
void pushJson(lua_State* L, const Json& json, bool (*pushSpecial)(lua_State* L, const Json& object) = nullptr);

/// Values that are kept for later, until they are released.
struct KeptValues
{
    int ref = LUA_NOREF;
    int count = 0;

    /// Those from `first` to the top, which stay on the stack.
    static KeptValues from(lua_State* L, int first);
    void push(lua_State* L) const;
    void release(lua_State* L) const { lua_unref(L, ref); }
};

/// Raises `message` as it is, with no position before it.
[[noreturn]] void raiseBare(lua_State* L, std::string_view message);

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
