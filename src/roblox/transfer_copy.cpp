#include "roblox/transfer_copy.h"

#include "roblox/value.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

constexpr int kMaxDepth = 200;

void pushCopy(lua_State* L, int index, const PushLeaf& pushLeaf, int depth)
{
    lua_rawcheckstack(L, 5);
    if (!lua_istable(L, index))
    {
        if (pushLeaf)
            pushLeaf(L, index);
        else
            pushUnshared(L, index);
        return;
    }
    if (depth > kMaxDepth)
        raise(L, "tables cannot be cyclic");

    int length = lua_objlen(L, index);
    lua_createtable(L, length, 0);
    int copy = lua_gettop(L);
    for (int at = 0; (at = lua_rawiter(L, index, at)) >= 0; lua_settop(L, copy))
    {
        bool isElement = lua_type(L, -2) == LUA_TNUMBER && lua_tonumber(L, -2) >= 1 && lua_tonumber(L, -2) <= length;
        if (length > 0 && !isElement)
            continue;
        if (isElement)
            lua_pushvalue(L, copy + 1);
        else
            luaL_tolstring(L, copy + 1, nullptr);
        pushCopy(L, copy + 2, pushLeaf, depth + 1);
        lua_rawset(L, copy);
    }
}

} // namespace

void pushUnshared(lua_State* L, int index)
{
    std::optional<Value> datum = isPlainBytes(typeOfTag(lua_userdatatag(L, index))) ? toValue(L, index) : std::nullopt;
    if (datum)
        pushValue(L, *datum);
    else
        lua_pushvalue(L, index);
}

void pushTransferCopy(lua_State* L, int index, const PushLeaf& pushLeaf)
{
    pushCopy(L, lua_absindex(L, index), pushLeaf, 0);
}

} // namespace mohs
