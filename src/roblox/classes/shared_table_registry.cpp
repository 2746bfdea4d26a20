#include "roblox/classes/classes.h"

#include "roblox/instance.h"
#include "roblox/types/shared_table.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

struct Registry
{
    /// A Luau table of the SharedTables by name, so that its memory counts as the VM's.
    Ref byName;
};

/// Leaves the service, the name, the second argument and the registry's table on the stack.
void prepareArguments(lua_State* L)
{
    Instance& service = Instance::self(L, "SharedTableRegistry");
    checkText(L, 2);
    lua_settop(L, 3);
    Ref& byName = service.state.get<Registry>().byName;
    if (byName)
    {
        byName.push(L);
        return;
    }
    lua_newtable(L);
    byName = Ref(L, -1, &service);
}

void registerAt(lua_State* L, int index)
{
    lua_pushvalue(L, 2);
    lua_pushvalue(L, index);
    lua_rawset(L, 4);
}

int getSharedTable(lua_State* L)
{
    prepareArguments(L);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, 4) != LUA_TNIL)
        return 1;
    pushEmptySharedTable(L);
    registerAt(L, lua_gettop(L));
    return 1;
}

int setSharedTable(lua_State* L)
{
    prepareArguments(L);
    luaL_argexpected(L, lua_isnil(L, 3) || lua_userdatatag(L, 3) == tagOf(Type::SharedTable), 3, "SharedTable");
    registerAt(L, 3);
    return 0;
}

} // namespace

void addSharedTableRegistry(Behaviours& all)
{
    all.push_back({
        .className = "SharedTableRegistry",
        .methods = {{"GetSharedTable", getSharedTable}, {"SetSharedTable", setSharedTable}},
    });
}

} // namespace mohs
