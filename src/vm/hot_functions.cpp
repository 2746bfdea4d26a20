#include "vm/hot_functions.h"

#include <Luau/Bytecode.h>
#include <lapi.h>
#include <lfunc.h>
#include <lgc.h>
#include <lstate.h>

namespace mohs
{

namespace
{

constexpr int kSamplesWhenHot = 2;
/// Enough time that compiling the function in every later file which loads it is a fair bet.
constexpr int kSamplesWhenBusy = 5;

void gatherInterpreted(Proto* proto, std::vector<Proto*>& protos)
{
    if (!proto->execdata)
        protos.push_back(proto);
    for (int i = 0; i < proto->sizep; ++i)
        gatherInterpreted(proto->p[i], protos);
}

} // namespace

void HotFunctions::sample(lua_State* L)
{
    if (!isLua(L->ci))
        return;
    // A module's body runs only once.
    Proto* proto = L->ci->p;
    if (proto->is_vararg && proto->nups == 0 && proto->linedefined <= 1)
        return;

    if (proto->funid < firstUnsavedId)
    {
        if (proto->execdata || ++savedSamples[proto] != kSamplesWhenHot)
            return;
        hotSaved.push_back(proto);
        compile(L, proto);
    }
    else if (++samples[getstr(proto->source)][proto->bytecodeid] == kSamplesWhenHot && !proto->execdata)
        compile(L, proto);
}

void HotFunctions::compile(lua_State* L, Proto* proto)
{
    static const bool supported = Luau::CodeGen::isSupported();
    if (supported && !context)
        context = Luau::CodeGen::createSharedCodeGenContext();
    if (!context)
        return;
    if (!L->global->ecb.context)
        Luau::CodeGen::create(L, context.get());

    // The code generator takes a closure. A reference to it keeps the function alive until `discard`.
    TValue closure;
    setclvalue(L, &closure, luaF_newLclosure(L, proto->nups, L->gt, proto));
    lua_rawcheckstack(L, 1);
    luaC_threadbarrier(L);
    luaA_pushvalue(L, &closure);
    lua_ref(L, -1);

    // Inner functions are compiled too. Any that cannot be simply stays in the interpreter.
    gatherInterpreted(proto, compiled);
    Luau::CodeGen::compile(L, -1, Luau::CodeGen::CodeGen_ColdFunctions);
    lua_pop(L, 1);
}

void HotFunctions::compileKnown(lua_State* L, int chunkIndex)
{
    Proto* chunk = clvalue(luaA_toobject(L, chunkIndex))->l.p;
    std::vector<Proto*> protos;
    gatherInterpreted(chunk, protos);

    // Each must earn its place again: met once more in this file, it is still busy.
    auto known = busy.extract(getstr(chunk->source));
    for (Proto* proto : protos)
    {
        if (known.mapped().contains(proto->bytecodeid))
        {
            compile(L, proto);
            samples[known.key()][proto->bytecodeid] = kSamplesWhenBusy - 1;
        }
    }
}

void HotFunctions::compileChunk(lua_State* L, int chunkIndex, bool onlyIfMarked)
{
    Proto* chunk = clvalue(luaA_toobject(L, chunkIndex))->l.p;
    if (!onlyIfMarked || (chunk->flags & LPF_NATIVE_MODULE))
    {
        compile(L, chunk);
        return;
    }
    std::vector<Proto*> protos;
    gatherInterpreted(chunk, protos);
    for (Proto* proto : protos)
        if (proto != chunk && (proto->flags & LPF_NATIVE_FUNCTION))
            compile(L, proto);
}

void HotFunctions::save(lua_State* L)
{
    firstUnsavedId = L->global->lastprotoid;
    lasting.insert(lasting.end(), compiled.begin(), compiled.end());
    compiled.clear();
}

void HotFunctions::discardAll(lua_State* L)
{
    compiled.insert(compiled.end(), lasting.begin(), lasting.end());
    lasting.clear();
    discard(L);
}

void HotFunctions::discard(lua_State* L)
{
    for (Proto* proto : compiled)
        if (proto->execdata)
            L->global->ecb.destroy(L, proto);
    compiled.clear();

    for (const auto& [chunkName, functions] : samples)
        for (auto [id, count] : functions)
            if (count >= kSamplesWhenBusy)
                busy[chunkName][id] = count;
    samples.clear();
}

void HotFunctions::compileSaved(lua_State* L)
{
    for (Proto* proto : hotSaved)
        compile(L, proto);
    hotSaved.clear();
}

} // namespace mohs
