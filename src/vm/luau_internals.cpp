#include "vm/luau_internals.h"

#include <Luau/Bytecode.h>
#include <Luau/BytecodeUtils.h>
#include <hooks.h>
#include <lapi.h>
#include <lfunc.h>
#include <lgc.h>
#include <lmem.h>
#include <ltable.h>
#include <lvm.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

namespace mohs::internals
{

namespace
{

/// Garbage that may build up however small the heap is.
constexpr size_t kGarbageAllowance = size_t{1} << 20;
constexpr size_t kUncollectedWhileCounting = size_t{16} << 20;

thread_local size_t countedBytes = 0;

/// Luau starts a cycle earlier when the last ones took long, unless no time seems to have passed since they ended.
void paceByBytesAlone(
    lua_State* L,
    void* /*block*/,
    size_t /*oldSize*/,
    size_t /*newSize*/,
    uint8_t /*category*/,
    int /*type*/,
    int /*tag*/
)
{
    if (!std::isinf(std::exchange(L->global->gcstats.endtimestamp, INFINITY)))
        paceCollector(L);
}

void countGrowth(
    lua_State* /*L*/, void* /*block*/, size_t oldSize, size_t newSize, uint8_t /*category*/, int /*type*/, int /*tag*/
)
{
    countedBytes += std::max(newSize, oldSize) - oldSize;
}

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

void addUpvalue(lua_State* L)
{
    const Closure* original = clvalue(luaA_toobject(L, -2));
    int function = lua_gettop(L) - 1;
    lua_rawcheckstack(L, original->nupvalues + 1);
    for (int i = 1; i <= original->nupvalues; ++i)
        lua_getupvalue(L, function, i);
    lua_pushvalue(L, function + 1);
    const char* name = original->c.debugname ? getstr(original->c.debugname) : nullptr;
    lua_pushcclosurek(L, original->c.f, name, original->nupvalues + 1, original->c.cont);
    lua_replace(L, function);
    lua_pop(L, 1);
}

void* lastUpvalueOfRunning(lua_State* L, int tag)
{
    if (!iscfunction(L->ci->func) || curr_func(L)->nupvalues == 0)
        return nullptr;
    return lua_touserdatatagged(L, lua_upvalueindex(curr_func(L)->nupvalues), tag);
}

std::vector<lua_State*> allSuspendedThreads(lua_State* L)
{
    std::pair<lua_State*, std::vector<lua_State*>> search{L, {}};
    auto visit = [](void* context, lua_Page* /*page*/, GCObject* object)
    {
        auto& [running, threads] = *static_cast<decltype(search)*>(context);
        if (object->gch.tt == LUA_TTHREAD && !isdead(running->global, object) && gco2th(object)->status == LUA_YIELD)
            threads.push_back(gco2th(object));
        return false;
    };
    luaM_visitgco(L, &search, visit);
    return search.second;
}

lua_State* threadOfWeakRef(lua_State* L, int ref)
{
    const TValue* value = luaH_getnum(hvalue(&L->global->weakregistry), ref);
    return ttisthread(value) ? thvalue(value) : nullptr;
}

uint64_t& randomState(lua_State* L)
{
    return L->global->rngstate;
}

void startCollector(lua_State* L, bool isDeterministic)
{
    L->global->GCthreshold = L->global->totalbytes + kGarbageAllowance;
    paceCollector(L);
    lua_callbacks(L)->onallocate = isDeterministic ? paceByBytesAlone : nullptr;
}

void paceCollector(lua_State* L)
{
    size_t live = L->global->gcstats.endtotalsizebytes ? L->global->gcstats.endtotalsizebytes : L->global->totalbytes;
    lua_gc(L, LUA_GCSETGOAL, 100 + static_cast<int>(std::max(live, kGarbageAllowance) * 100 / live));
}

void hurryCollector(lua_State* L)
{
    // The largest threshold means that Luau has paused the collector.
    if (L->global->GCthreshold != SIZE_MAX)
        L->global->GCthreshold = 0;
}

void countAsAllocated(lua_State* L, ptrdiff_t bytes)
{
    L->global->totalbytes += static_cast<size_t>(bytes);
}

void onThreadMarked(void (*listener)(lua_State* thread))
{
    static std::once_flag once;
    std::call_once(once, [&] { hooks::onThreadMarked = listener; });
}

size_t countAllocations(lua_State* L, bool isOn)
{
    lua_callbacks(L)->onallocate = isOn ? countGrowth : nullptr;
    // The collector allocates a little too, so it is put off for as long as that is safe.
    L->global->GCthreshold = L->global->totalbytes + (isOn ? kUncollectedWhileCounting : 0);
    return std::exchange(countedBytes, 0);
}

Proto* functionAt(lua_State* L, int index)
{
    return clvalue(luaA_toobject(L, index))->l.p;
}

Proto* runningFunction(lua_State* L)
{
    return isLua(L->ci) ? L->ci->p : nullptr;
}

FunctionInfo describe(Proto* function)
{
    return {
        .chunkName = getstr(function->source),
        .name = function->debugname ? getstr(function->debugname) : nullptr,
        .line = function->linedefined,
        .index = function->bytecodeid,
        .id = function->funid,
        .isChunkBody = function->is_vararg && function->nups == 0 && function->linedefined <= 1,
        .isNativeModule = (function->flags & LPF_NATIVE_MODULE) != 0,
        .isNativeFunction = (function->flags & LPF_NATIVE_FUNCTION) != 0,
        .hasMachineCode = function->execdata != nullptr,
    };
}

uint32_t nextFunctionId(lua_State* L)
{
    return L->global->lastprotoid;
}

void forEachFunction(lua_State* L, Proto* function, bool buildsAll, const std::function<void(Proto*)>& visit)
{
    if (function->lazychunk && !buildsAll)
        return;
    if (function->lazychunk)
        luaV_buildlazyproto(L, function);
    visit(function);
    for (int i = 0; i < function->sizep; ++i)
        forEachFunction(L, function->p[i], buildsAll, visit);
}

void pushUncallable(lua_State* L, Proto* function)
{
    TValue closure;
    setclvalue(L, &closure, luaF_newLclosure(L, function->nups, L->gt, function));
    lua_rawcheckstack(L, 1);
    luaC_threadbarrier(L);
    luaA_pushvalue(L, &closure);
}

bool hasCodeGenerator(lua_State* L)
{
    return L->global->ecb.context != nullptr;
}

void freeMachineCode(lua_State* L, Proto* function)
{
    if (function->execdata)
        L->global->ecb.destroy(L, function);
}

void takeHits(Proto* function, const std::function<void(int line, int hits)>& take)
{
    for (int at = 0; at < function->sizecode;)
    {
        Instruction& instruction = function->code[at];
        auto opcode = static_cast<LuauOpcode>(LUAU_INSN_OP(instruction));
        if (opcode == LOP_COVERAGE)
        {
            take(luaG_getline(function, at), LUAU_INSN_E(instruction));
            instruction = LOP_COVERAGE;
        }
        at += Luau::getOpLength(opcode);
    }
}

} // namespace mohs::internals
