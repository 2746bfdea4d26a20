#include "roblox/userdata.h"

namespace mohs
{

namespace
{

int refuseAssignment(lua_State* L)
{
    raiseCannotAssign(L, checkText(L, 2));
}

} // namespace

void pushNewMetatable(lua_State* L, const char* typeName, lua_CFunction toString)
{
    lua_newtable(L);
    lua_pushstring(L, typeName);
    lua_setfield(L, -2, "__type");
    lua_pushstring(L, kLockedMetatable);
    lua_setfield(L, -2, "__metatable");
    setFunctions(L, {{"__newindex", refuseAssignment}});
    if (toString)
        setFunctions(L, {{"__tostring", toString}});
}

void raiseNoMember(lua_State* L, std::string_view name, std::string_view owner)
{
    raise(L, format("{} is not a valid member of {}", name, owner));
}

void raiseCannotAssign(lua_State* L, std::string_view name)
{
    raise(L, format("{} cannot be assigned to", name));
}

} // namespace mohs
