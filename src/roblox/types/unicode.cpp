// The functions of `utf8` that Roblox has and Luau lacks.
#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace mohs::binding
{

namespace
{

enum IteratorUpvalue : uint8_t
{
    Text = 1,
    Start,
    End,
};

[[noreturn]] void raiseInvalid(lua_State* L)
{
    raise(L, "invalid UTF-8 code");
}

const utf8proc_uint8_t* bytesOf(std::string_view text)
{
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// In bytes, of the grapheme that starts `text`.
size_t graphemeLength(lua_State* L, std::string_view text)
{
    utf8proc_int32_t state = 0;
    utf8proc_int32_t previous = 0;
    size_t length = 0;
    while (length < text.size())
    {
        std::string_view rest = text.substr(length);
        utf8proc_int32_t code = 0;
        utf8proc_ssize_t size = utf8proc_iterate(bytesOf(rest), std::ssize(rest), &code);
        if (size < 0)
            raiseInvalid(L);
        if (length > 0 && utf8proc_grapheme_break_stateful(previous, code, &state))
            break;
        previous = code;
        length += size;
    }
    return length;
}

int nextGrapheme(lua_State* L)
{
    int start = lua_tointeger(L, lua_upvalueindex(Start));
    int end = lua_tointeger(L, lua_upvalueindex(End));
    if (start >= end)
        return 0;
    std::string_view text = checkText(L, lua_upvalueindex(Text)).substr(start, end - start);
    int last = start + static_cast<int>(graphemeLength(L, text));
    lua_pushinteger(L, last);
    lua_replace(L, lua_upvalueindex(Start));

    lua_pushinteger(L, start + 1);
    lua_pushinteger(L, last);
    return 2;
}

/// Its positions count as those of `string.sub` do.
int graphemes(lua_State* L)
{
    auto size = static_cast<int>(checkText(L, 1).size());
    auto fromStart = [&](int position) { return position < 0 ? size + position + 1 : position; };
    int first = std::max(fromStart(luaL_optinteger(L, 2, 1)), 1);
    int last = std::min(fromStart(luaL_optinteger(L, 3, -1)), size);

    lua_pushvalue(L, 1);
    lua_pushinteger(L, first - 1);
    lua_pushinteger(L, last);
    lua_pushcclosure(L, nextGrapheme, "graphemes", 3);
    return 1;
}

template<utf8proc_option_t Form>
int normalize(lua_State* L)
{
    std::string_view text = checkText(L, 1);
    utf8proc_uint8_t* bytes = nullptr;
    auto options = static_cast<utf8proc_option_t>(Form | UTF8PROC_STABLE);
    utf8proc_ssize_t size = utf8proc_map(bytesOf(text), std::ssize(text), &bytes, options);
    std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
    if (size < 0)
        raiseInvalid(L);
    return result(L, std::string_view(reinterpret_cast<const char*>(bytes), size));
}

} // namespace

void openUnicode(lua_State* L)
{
    lua_getglobal(L, "utf8");
    setFunctions(
        L,
        {
            {"graphemes", graphemes},
            {"nfcnormalize", normalize<UTF8PROC_COMPOSE>},
            {"nfdnormalize", normalize<UTF8PROC_DECOMPOSE>},
        }
    );
    lua_pop(L, 1);
}

} // namespace mohs::binding
