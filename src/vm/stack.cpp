#include "vm/stack.h"

#include "vm/runtime.h"

namespace mohs
{

namespace
{

std::optional<std::string> textField(lua_State* L, int index, const char* name)
{
    lua_rawgetfield(L, index, name);
    std::optional<std::string> text = optionalText(L, -1);
    lua_pop(L, 1);
    return text;
}

} // namespace

std::optional<std::string> optionalText(lua_State* L, int index)
{
    return lua_type(L, index) == LUA_TSTRING ? std::optional(std::string(checkText(L, index))) : std::nullopt;
}

void raise(lua_State* L, std::string_view message)
{
    lua_Debug frame;
    int level = 1;
    while (lua_getinfo(L, level, "l", &frame) && frame.currentline <= 0)
        ++level;
    luaL_where(L, level);
    pushText(L, message);
    lua_concat(L, 2);
    lua_error(L);
}

void raiseBare(lua_State* L, std::string_view message)
{
    lua_rawcheckstack(L, 1);
    pushText(L, message);
    lua_error(L);
}

const char* nameOfRunning(lua_State* L)
{
    lua_Debug frame;
    return lua_getinfo(L, 0, "n", &frame) && frame.name ? frame.name : "";
}

void raiseMissingColon(lua_State* L)
{
    raise(L, format("Expected ':' not '.' calling member function {}", nameOfRunning(L)));
}

void pushJson(lua_State* L, const Json& json, bool (*pushSpecial)(lua_State* L, const Json& object))
{
    lua_rawcheckstack(L, 3);
    if (pushSpecial && json.object() && pushSpecial(L, json))
        return;
    if (json.string())
        pushText(L, json.text());
    else if (json.number())
        lua_pushnumber(L, json.real());
    else if (json.isNull())
        lua_pushnil(L);
    else if (!json.array() && !json.object())
        lua_pushboolean(L, json.isTrue());
    else
        lua_createtable(L, static_cast<int>(json.items().size()), static_cast<int>(json.members().size()));

    int index = 0;
    for (const Json& item : json.items())
    {
        pushJson(L, item, pushSpecial);
        lua_rawseti(L, -2, ++index);
    }
    for (const auto& [name, member] : json.members())
    {
        pushText(L, name);
        pushJson(L, member, pushSpecial);
        lua_rawset(L, -3);
    }
}

Failure readFailure(lua_State* L, int index)
{
    luaL_checktype(L, index, LUA_TTABLE);
    return {
        .kind = failureKindNamed(textField(L, index, "kind").value_or("")),
        .message = textField(L, index, "message").value_or(""),
        .expected = textField(L, index, "expected"),
        .received = textField(L, index, "received"),
        .differsAt = textField(L, index, "differsAt").value_or(""),
        .origin = textField(L, index, "origin").value_or(""),
        .trace = textField(L, index, "trace").value_or(""),
    };
}

std::string userLineOf(lua_State* thread, bool withCaller)
{
    std::string line;
    std::string file;
    lua_Debug frame;
    for (int level = 0; lua_getinfo(thread, level, "sl", &frame); ++level)
    {
        std::string_view source = Runtime::of(thread).loader.chunkNames.fileOf(frame.short_src);
        if (frame.currentline <= 0 || source.starts_with('@') || source == file)
            continue;
        line += format("{}{}:{}", file.empty() ? "" : " from ", source, frame.currentline);
        if (!withCaller || !file.empty())
            break;
        file = source;
    }
    return line;
}

std::string traceOf(lua_State* thread)
{
    constexpr int kMaxFrames = 30;
    std::string trace;
    lua_Debug frame;
    for (int level = 0; level < kMaxFrames && lua_getinfo(thread, level, "sln", &frame); ++level)
        if (frame.currentline > 0)
            trace += format(
                "{}:{}{}{}\n",
                frame.short_src,
                frame.currentline,
                frame.name ? " function " : "",
                frame.name ? frame.name : ""
            );
    return trace;
}

void setFunctions(lua_State* L, std::initializer_list<luaL_Reg> functions)
{
    for (const luaL_Reg& function : functions)
    {
        lua_pushcfunction(L, function.func, function.name);
        lua_setfield(L, -2, function.name);
    }
}

} // namespace mohs
