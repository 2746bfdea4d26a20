#include "sim/value_json.h"

#include "platform/json_writer.h"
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
constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string toBase64(std::string_view bytes)
{
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += 3)
    {
        size_t count = std::min<size_t>(3, bytes.size() - at);
        uint32_t group = 0;
        for (size_t i = 0; i < count; ++i)
            group |= uint32_t{static_cast<uint8_t>(bytes[at + i])} << (16 - (8 * i));
        for (size_t i = 0; i < 4; ++i)
            text += i <= count ? kBase64[(group >> (18 - (6 * i))) & 63] : '=';
    }
    return text;
}

std::string fromBase64(std::string_view text)
{
    std::string bytes;
    uint32_t bits = 0;
    int count = 0;
    for (char letter : text.substr(0, text.find_first_not_of(kBase64)))
    {
        bits = (bits << 6) | static_cast<uint32_t>(kBase64.find(letter));
        count += 6;
        if (count >= 8)
            bytes += static_cast<char>(bits >> (count -= 8));
    }
    return bytes;
}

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
    // An error that a script could catch would send it down a path that it never takes on Roblox.
    const std::string& text = object["base64"].text();
    if (!object["base64"].string())
        needEngine(L, "HttpService:JSONDecode, for a compressed buffer");
    if (text.find_first_not_of('=', text.find_first_not_of(kBase64)) != std::string::npos)
        needEngine(L, "HttpService:JSONDecode, for a buffer that is not in base64");
    pushBuffer(L, fromBase64(text));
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
