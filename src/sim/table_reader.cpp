#include "sim/table_reader.h"

#include <algorithm>
#include <cmath>

namespace mohs
{

size_t checkOneOf(lua_State* L, std::string_view what, std::string_view word, const Strings& known)
{
    auto found = std::ranges::find(known, word);
    if (found == known.end())
        raise(L, format("{} \"{}\"; there are {}.{}", what, word, join(known, ", "), suggestion(word, known)));
    return static_cast<size_t>(found - known.begin());
}

TableReader::TableReader(lua_State* L, int index, std::string what, std::span<const std::string_view> known)
    : L(L)
    , index(lua_isnoneornil(L, index) ? 0 : lua_absindex(L, index))
    , what(std::move(what))
{
    if (this->index == 0)
        return;
    if (!lua_istable(L, index))
        raise(L, format("{} must be a table, and is {}", this->what, luaL_typename(L, index)));
    lua_rawcheckstack(L, LUA_MINSTACK);
    for (int at = 0; (at = lua_rawiter(L, this->index, at)) >= 0; lua_pop(L, 3))
        if (std::string_view name = luaL_tolstring(L, -2, nullptr); std::ranges::find(known, name) == known.end())
            checkOneOf(L, this->what + " has an unknown field", name, Strings(known.begin(), known.end()));
}

int TableReader::push(std::string_view name) const
{
    if (index == 0)
    {
        lua_pushnil(L);
        return LUA_TNIL;
    }
    pushText(L, name);
    return lua_rawget(L, index);
}

void TableReader::refuse(std::string_view name, std::string_view wanted) const
{
    std::string shown = lua_isstring(L, -1) ? luaL_tolstring(L, -1, nullptr) : luaL_typename(L, -1);
    raise(L, format("in {}, {} must be {}, not {}", what, name, wanted, shown));
}

std::optional<double> TableReader::number(std::string_view name, double least, double most) const
{
    int type = push(name);
    double value = lua_tonumber(L, -1);
    if (type != LUA_TNIL && (type != LUA_TNUMBER || !(value >= least && value <= most)))
        refuse(
            name,
            std::isinf(most) ? format("a number from {} up", least) : format("a number from {} to {}", least, most)
        );
    lua_pop(L, 1);
    return type == LUA_TNIL ? std::nullopt : std::optional(value);
}

std::optional<int64_t> TableReader::whole(std::string_view name, double least, double most) const
{
    std::optional<double> value = number(name, least, most);
    if (value && *value != std::floor(*value) && push(name))
        refuse(name, "a whole number");
    return value ? std::optional(static_cast<int64_t>(std::min(*value, 0x1p62))) : std::nullopt;
}

std::optional<std::string> TableReader::text(std::string_view name) const
{
    if (int type = push(name); type != LUA_TNIL && type != LUA_TSTRING)
        refuse(name, "a string");
    std::optional<std::string> value = optionalText(L, -1);
    lua_pop(L, 1);
    return value;
}

std::optional<bool> TableReader::flag(std::string_view name) const
{
    int type = push(name);
    if (type != LUA_TNIL && type != LUA_TBOOLEAN)
        refuse(name, "true or false");
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return type == LUA_TNIL ? std::nullopt : std::optional(value);
}

} // namespace mohs
