#include "vm/hot_functions.h"

#include <lapi.h>
#include <lobject.h>
#include <lstate.h>

namespace mohs
{

namespace
{

constexpr int kSamplesWhenHot = 2;

void freeMachineCode(lua_State* L, Proto* proto)
{
    if (proto->execdata)
        L->global->ecb.destroy(L, proto);
    for (int i = 0; i < proto->sizep; ++i)
        freeMachineCode(L, proto->p[i]);
}

} // namespace

void HotFunctions::sample(lua_State* L)
{
    if (!isLua(L->ci))
        return;
    // A module's body runs once, and a call in progress stays in the interpreter.
    const Proto* proto = L->ci->p;
    if (proto->execdata || (proto->is_vararg && proto->nups == 0 && proto->linedefined <= 1))
        return;
    if (++samples[proto] != kSamplesWhenHot)
        return;

    lua_Debug frame;
    lua_rawcheckstack(L, 2);
    lua_getinfo(L, 0, "f", &frame);
    compile(L, -1, Luau::CodeGen::CodeGen_ColdFunctions);
    lua_pop(L, 1);
}

void HotFunctions::compile(lua_State* L, int index, unsigned flags)
{
    static const bool supported = Luau::CodeGen::isSupported();
    if (!supported)
        return;
    if (!context)
        context = Luau::CodeGen::createSharedCodeGenContext();
    if (!context)
        return;
    if (!L->global->ecb.context)
        Luau::CodeGen::create(L, context.get());

    lua_ref(L, index);
    compiled.push_back(clvalue(luaA_toobject(L, index))->l.p);
    // A function that cannot be compiled simply stays in the interpreter.
    Luau::CodeGen::compile(L, index, flags);
}

void HotFunctions::discard(lua_State* L)
{
    for (Proto* proto : compiled)
        freeMachineCode(L, proto);
    compiled.clear();
    samples.clear();
}

} // namespace mohs
