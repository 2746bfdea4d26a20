#include "vm/realm.h"

#include "vm/machine.h"

#include <lapi.h>
#include <lstate.h>

namespace mohs
{

namespace
{

/// Marks the last upvalue of a bound function.
constexpr int kRealmTag = 1;

} // namespace

Realm::Realm(lua_State* L)
    : id(static_cast<uint32_t>(Machine::of(L).realms.size()) + 1)
{
    Machine::of(L).realms.push_back(this);
}

Realm* Realm::boundTo(lua_State* L)
{
    if (!iscfunction(L->ci->func) || curr_func(L)->nupvalues == 0)
        return nullptr;
    const TValue* last = &curr_func(L)->c.upvals[curr_func(L)->nupvalues - 1];
    return ttislightuserdata(last) && lightuserdatatag(last) == kRealmTag ? static_cast<Realm*>(pvalue(last)) : nullptr;
}

Realm* Realm::ofThread(lua_State* thread)
{
    uint32_t id = ThreadData::of(thread).realmId;
    return id ? Machine::of(thread).realms[id - 1] : nullptr;
}

Realm* Realm::of(lua_State* L)
{
    Realm* bound = boundTo(L);
    return bound ? bound : ofThread(L);
}

void Realm::adopt(lua_State* thread) const
{
    ThreadData{ThreadData::of(thread).caseIndex, id}.giveTo(thread);
}

void Realm::bind(lua_State* L)
{
    const Closure* original = clvalue(luaA_toobject(L, -1));
    int function = lua_gettop(L);
    lua_rawcheckstack(L, original->nupvalues + 1);
    for (int i = 1; i <= original->nupvalues; ++i)
        lua_getupvalue(L, function, i);
    lua_pushlightuserdatatagged(L, this, kRealmTag);
    const char* name = original->c.debugname ? getstr(original->c.debugname) : nullptr;
    lua_pushcclosurek(L, original->c.f, name, original->nupvalues + 1, original->c.cont);
    lua_replace(L, function);
}

} // namespace mohs
