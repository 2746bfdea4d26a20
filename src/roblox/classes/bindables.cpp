#include "roblox/classes/classes.h"

#include "roblox/signal.h"
#include "roblox/transfer_copy.h"
#include "roblox/world.h"
#include "vm/runtime.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

int fire(lua_State* L)
{
    if (Signal* event = Instance::self(L, "BindableEvent").findSignal("Event"))
        event->fire(L, lua_gettop(L) - 1, true);
    return 0;
}

void copyInPlace(lua_State* L, int first)
{
    for (int index = first; index <= lua_gettop(L); ++index)
    {
        pushTransferCopy(L, index);
        lua_replace(L, index);
    }
}

/// The stack holds the instance, whether the callback has been called, and then its arguments or its results.
int continueInvoking(lua_State* L, int /*status*/)
{
    constexpr int kHasCalled = 2;
    if (lua_toboolean(L, kHasCalled))
    {
        copyInPlace(L, kHasCalled + 1);
        return lua_gettop(L) - kHasCalled;
    }

    Instance& instance = *toInstance(L, 1);
    Realm& realm = instance.world.realm;
    lua_rawcheckstack(L, 2);
    if (instance.pushFunction(L, instance.type["OnInvoke"]))
    {
        lua_insert(L, kHasCalled + 1);
        lua_pushboolean(L, true);
        lua_replace(L, kHasCalled);
        return lua_callyieldable(L, lua_gettop(L) - kHasCalled - 1, LUA_MULTRET);
    }
    if (lua_isyieldable(L))
        instance.whenCallbackIsSet([&realm, wakeup = Wakeup::holdRunning(L, realm.owner)](lua_State* /*L*/)
                                   { realm.wakeExactlyAfter(wakeup, 0, false); });
    return lua_yield(L, 0);
}

int invoke(lua_State* L)
{
    Instance::self(L, "BindableFunction");
    copyInPlace(L, 2);
    lua_pushboolean(L, false);
    lua_insert(L, 2);
    return continueInvoking(L, LUA_OK);
}

} // namespace

void addBindables(Behaviours& all)
{
    all.push_back({.className = "BindableEvent", .methods = {{"Fire", fire}}, .madeIn = Reach::Everywhere});
    all.push_back(
        {.className = "BindableFunction", .methods = {{"Invoke", invoke, Reach::Simulated, continueInvoking}}}
    );
}

} // namespace mohs
