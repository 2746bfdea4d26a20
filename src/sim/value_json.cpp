#include "sim/value_json.h"

#include "platform/base64.h"
#include "platform/json_writer.h"
#include "roblox/classes/encoding.h"
#include "roblox/needs_engine.h"
#include "vm/stack.h"

#include <algorithm>
#include <cmath>

namespace mohs
{

namespace
{

/// Below what the parser takes.
constexpr size_t kMaxDepth = 400;

class Encoder
{
public:
    Encoder(lua_State* L, const EncodingRules& rules)
        : L(L)
        , rules(rules)
    {
    }

    Result<> encode(int index)
    {
        switch (lua_type(L, index))
        {
        case LUA_TNIL:
            json.raw("null");
            return {};
        case LUA_TBOOLEAN:
            json.boolean(lua_toboolean(L, index));
            return {};
        case LUA_TNUMBER:
            encodeNumber(lua_tonumber(L, index));
            return {};
        case LUA_TSTRING:
            if (!isUtf8(checkText(L, index)))
                return fail("a string that is not valid UTF-8");
            json.string(checkText(L, index));
            return {};
        case LUA_TBUFFER:
            encodeTagged("buffer", "base64", toBase64(bytesOfBuffer(L, index)));
            return {};
        case LUA_TTABLE:
            return encodeTable(index);
        default:
            if (!rules.nullsOthers)
                return fail("{}", luaL_typename(L, index));
            json.raw("null");
            return {};
        }
    }

    std::string text;

private:
    /// What JSON lacks is an object that names its type.
    void encodeTagged(std::string_view type, std::string_view field, std::string_view value)
    {
        json.beginObject().key("m").raw("null").key("t").string(type).key(field).string(value).endObject();
    }

    void encodeNumber(double number)
    {
        // Most are counts, which are far cheaper to write as integers.
        if (!std::signbit(number) && number < 1e15 && number == std::floor(number))
            json.integer(static_cast<int64_t>(number));
        else if (std::isfinite(number))
            json.raw(format("{}", number));
        else
            encodeTagged("numeric", "v", std::isnan(number) ? "nan" : format("{}", number));
    }

    Result<> encodeTable(int index)
    {
        if (std::ranges::find(open, lua_topointer(L, index)) != open.end())
            return fail("a table that holds itself");
        if (open.size() == kMaxDepth)
            return fail("tables nested more than {} deep", kMaxDepth);
        open.push_back(lua_topointer(L, index));
        lua_rawcheckstack(L, 4);
        bool isArray = lua_rawgeti(L, index, 1) != LUA_TNIL || lua_rawiter(L, index, 0) < 0;
        int top = lua_gettop(L) - (isArray ? 1 : 3);
        lua_settop(L, top);
        Result<> encoded = isArray ? encodeArray(index) : encodeMembers(index);
        lua_settop(L, top);
        open.pop_back();
        return encoded;
    }

    /// Other keys, and whatever follows a hole, are lost.
    Result<> encodeArray(int index)
    {
        json.beginArray();
        for (int i = 1; text.size() <= rules.maxBytes && lua_rawgeti(L, index, i) != LUA_TNIL; ++i, lua_pop(L, 1))
            MOHS_CHECK(encode(lua_gettop(L)));
        json.endArray();
        return {};
    }

    Result<> encodeMembers(int index)
    {
        // Each name with the place that `lua_rawiter` finds it from.
        std::vector<std::pair<std::string, int>> members;
        members.reserve(8);
        for (int at = 0, next = 0; (next = lua_rawiter(L, index, at)) >= 0; at = next, lua_pop(L, 2))
        {
            if (!lua_isstring(L, -2))
                return fail("a table with a {} as a key", luaL_typename(L, -2));
            if (!isUtf8(members.emplace_back(checkText(L, -2), at).first))
                return fail("a key that is not valid UTF-8");
        }
        if (!rules.keepsOrder)
            std::ranges::sort(members);

        json.beginObject();
        for (size_t i = 0; i < members.size() && text.size() <= rules.maxBytes; ++i, lua_pop(L, 2))
        {
            json.textKey(members[i].first);
            lua_rawiter(L, index, members[i].second);
            MOHS_CHECK(encode(lua_gettop(L)));
        }
        json.endObject();
        return {};
    }

    lua_State* L;
    const EncodingRules& rules;
    JsonWriter json{text};
    std::vector<const void*> open;
};

bool pushTagged(lua_State* L, const Json& object)
{
    // No table encodes to an object that holds a null.
    auto isMark = [](const auto& member) { return member.first == "m" && member.second.isNull(); };
    if (object.members().size() != 3 || std::ranges::none_of(object.members(), isMark))
        return false;
    if (object["t"].text() == "numeric")
    {
        lua_pushnumber(L, std::strtod(object["v"].text().c_str(), nullptr));
        return true;
    }
    if (object["t"].text() != "buffer")
        return false;
    bool isCompressed = object["zbase64"].string() != nullptr;
    const Json& encoded = object[isCompressed ? "zbase64" : "base64"];
    std::optional<std::string> bytes = encoded.string() ? fromBase64(encoded.text()) : std::nullopt;
    // An error that a script could catch would send it down a path that it never takes on Roblox.
    if (!bytes)
        needEngine(L, "HttpService:JSONDecode, for a buffer that is not in base64");
    if (!isCompressed)
        pushBuffer(L, *bytes);
    else if (!pushDecompressed(L, *bytes))
        needEngine(L, "HttpService:JSONDecode, for a compressed buffer that is damaged");
    return true;
}

} // namespace

Result<std::string> encodeValue(lua_State* L, int index, const EncodingRules& rules)
{
    Encoder encoder(L, rules);
    MOHS_CHECK(encoder.encode(lua_absindex(L, index)));
    return std::move(encoder.text);
}

Result<> pushParsed(lua_State* L, std::string_view json)
{
    return parseJson(json).map([&](const Json& value) { pushJson(L, value, pushTagged); });
}

void pushStored(lua_State* L, std::string_view json)
{
    if (json.empty() || !pushParsed(L, json))
        lua_pushnil(L);
}

} // namespace mohs
