#include "vm/luau_internals.h"

#include <hooks.h>
#include <lapi.h>

#include <mutex>

namespace mohs::internals
{

namespace
{

LuaTable* tableAt(lua_State* L, int index)
{
    return hvalue(luaA_toobject(L, index));
}

/// Puts a listener in front of the continuation of one of Luau's two protected calls.
template<int Which>
void listenTo(lua_State* L, const char* name, void (*listener)(lua_State* L))
{
    lua_getglobal(L, name);
    Closure* function = clvalue(luaA_toobject(L, -1));
    lua_pop(L, 1);

    static const lua_Continuation kOriginal = function->c.cont;
    static const auto kListener = listener;
    function->c.cont = [](lua_State* thread, int status)
    {
        if (status == LUA_ERRRUN)
            kListener(thread);
        return kOriginal(thread, status);
    };
}

} // namespace

bool watchTable(lua_State* L, int index)
{
    LuaTable* table = tableAt(L, index);
    if (table->readonly == hooks::kWatched)
        return false;
    if (!table->readonly)
        table->readonly = hooks::kWatched;
    return true;
}

bool unwatchTable(lua_State* L, int index)
{
    LuaTable* table = tableAt(L, index);
    if (table->readonly != hooks::kWatched)
        return false;
    table->readonly = 0;
    return true;
}

void onWatchedWrite(void (*listener)(lua_State* L))
{
    static std::once_flag once;
    std::call_once(once, [&] { hooks::onWatchedWrite = listener; });
}

void onCatch(lua_State* L, void (*listener)(lua_State* L))
{
    listenTo<0>(L, "pcall", listener);
    listenTo<1>(L, "xpcall", listener);
}

int callUncounted(lua_State* L, int argumentCount, int resultCount)
{
    // Whatever catches an error puts both counts back by itself.
    int lent = L->baseCcalls > 0 ? 1 : 0;
    L->nCcalls -= lent;
    L->baseCcalls -= lent;
    int result = lua_callyieldable(L, argumentCount, resultCount);
    L->nCcalls += lent;
    L->baseCcalls += lent;
    return result;
}

} // namespace mohs::internals
