#include "sim/simulated_realm.h"

#include "platform/hash.h"
#include "roblox/engine.h"
#include "roblox/members.h"
#include "sim/game/fuzz.h"
#include "vm/luau_internals.h"
#include "vm/thread_errors.h"

namespace mohs
{

namespace
{

/// The globals whose results depend on where they are called.
constexpr std::array kBoundGlobals = {"require", "loadstring", "tick", "time", "elapsedTime", "wait", "delay", "spawn"};

struct BoundLibrary
{
    const char* name;
    std::array<const char*, 5> functions;
    bool drawsRandom = false;
};

constexpr std::array<BoundLibrary, 6> kBoundLibraries = {{
    {"task", {"spawn", "defer", "delay", "wait"}},
    {"os", {"clock", "time", "date"}},
    {"DateTime", {"now"}},
    {"Instance", {"new"}},
    {"math", {"random", "randomseed"}, true},
    {"Random", {"new"}, true},
}};

/// Calls the upvalue with the realm's random stream in place of the VM's.
int withOwnRandom(lua_State* L)
{
    struct Swap
    {
        uint64_t& first;
        uint64_t& second;
        ~Swap() { std::swap(first, second); }
    } swap{internals::randomState(L), static_cast<SimulatedRealm*>(Realm::boundTo(L))->mathRandomState};
    std::swap(swap.first, swap.second);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

int noteTrace(lua_State* L)
{
    carryTrace(L, traceOf(L));
    return 1;
}

/// The body of a started thread. Its stack holds `noteTrace`, the function and the arguments.
int runToEnd(lua_State* L)
{
    return lua_pcallyieldable(L, lua_gettop(L) - 2, LUA_MULTRET, 1);
}

int announceEnd(lua_State* L, int status)
{
    auto& realm = static_cast<SimulatedRealm&>(Realm::ofThread(L));
    SimulatedRealm::OnEnd onEnd = realm.universe.takeOnEnd(lua_tointeger(L, lua_upvalueindex(1)));
    lua_rawcheckstack(L, LUA_MINSTACK);
    // Luau leaves the failed function and its arguments under the error.
    if (status != LUA_OK)
    {
        lua_insert(L, SimulatedRealm::kFirstResult);
        lua_settop(L, SimulatedRealm::kFirstResult);
    }
    bool isHandled = onEnd && !realm.isDead && onEnd(L, status == LUA_OK);
    lua_settop(L, SimulatedRealm::kFirstResult);
    if (status != LUA_OK && !isHandled && !realm.takeError(L))
        reportThreadError(L, L);
    return 0;
}

int runUnyielding(lua_State* L)
{
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/// Moves the `count` values on top of the stack to a new thread of the realm's, which takes their place.
lua_State* moveToThread(lua_State* L, const SimulatedRealm& realm, int count)
{
    lua_State* thread = lua_newthread(L);
    auto caseIndex = static_cast<uint32_t>(Runtime::of(L).recorder().currentCase());
    ThreadData{caseIndex, realm.id, ThreadData::of(L).isExcused}.giveTo(thread);
    lua_insert(L, -count - 1);
    lua_rawcheckstack(thread, count + 2);
    lua_xmove(L, thread, count);
    return thread;
}

} // namespace

Failure describeError(lua_State* L, lua_State* thread)
{
    return describeThreadError(thread, L).value_or(
        Failure{.message = "the test was skipped", .trace = traceOf(thread)}
    );
}

SimulatedRealm::SimulatedRealm(Universe& universe, std::string name)
    : Realm(universe.simulator.runtime, universe.schedule)
    , universe(universe)
    , name(std::move(name))
    , entropy{universe.nextSeed()}
    , mathRandomState(entropy.next64())
{
    defersSignals = universe.settings.defersSignals;
    orderSalt = static_cast<uint64_t>(universe.chaos.vary(universe.choices.next(this->name), "order", 1000));
}

SimulatedRealm& SimulatedRealm::ofSelf(lua_State* L, std::string_view className)
{
    const Instance& instance = Instance::self(L, className);
    if (!instance.world.isSimulated())
        needEngineForMethod(L);
    return of(instance);
}

void SimulatedRealm::trace(Heap& heap)
{
    state.trace(heap);
    if (world)
        world->trace();
}

uint64_t SimulatedRealm::rankFor(Ticks wanted)
{
    return orderSalt ? RandomStream::mix(stableHash(name, orderSalt), sleeps++) : static_cast<uint64_t>(wanted);
}

bool SimulatedRealm::takeError(lua_State* thread)
{
    if (ThreadData::of(thread).isExcused && isFuzzing(universe) && !runtime.guard.hasStopped())
    {
        if (Moment* moment = universe.note(*this, "a handler raises"))
            moment->detail = optionalText(thread, -1).value_or("");
        return true;
    }
    return !runtime.settings.rules.allowStrayErrors && universe.passToDriver(thread, traceOf(thread));
}

lua_State* SimulatedRealm::start(lua_State* L, int argumentCount, OnEnd onEnd)
{
    universe.use();
    if (lua_iscfunction(L, -argumentCount - 1))
    {
        lua_rawcheckstack(L, 2);
        Loader::pushFramework(L, "@mohs/call");
        ++argumentCount;
        lua_insert(L, -argumentCount - 1);
    }
    lua_State* thread = moveToThread(L, *this, argumentCount + 1);
    lua_pushinteger(thread, universe.keepOnEnd(std::move(onEnd)));
    lua_pushcclosurek(thread, runToEnd, "start", 1, announceEnd);
    lua_insert(thread, 1);
    lua_pushcfunction(thread, noteTrace, "trace");
    lua_insert(thread, 2);
    Runtime::of(L).scheduler.resume(L, thread, argumentCount + 2);
    return thread;
}

lua_State* SimulatedRealm::runAtOnce(lua_State* L, int argumentCount)
{
    lua_State* thread = moveToThread(L, *this, argumentCount + 1);
    lua_pushcfunction(thread, runUnyielding, "callback");
    lua_insert(thread, 1);
    if (lua_resume(thread, L, argumentCount + 1) != LUA_OK &&
        optionalText(thread, -1).value_or("").ends_with("C-call boundary"))
        pushText(thread, format("{}: this callback may not yield", userLineOf(thread)));
    return thread;
}

SimulatedRealm::OnEnd SimulatedRealm::relayTo(
    SimulatedRealm& receiver, const Wakeup& caller, std::function<Ticks()> delay
)
{
    return [&receiver, caller, delay = std::move(delay)](lua_State* thread, bool succeeded)
    {
        KeptValues results = KeptValues::from(thread, kFirstResult, receiver.owner);
        auto deliver = [caller, results, succeeded](lua_State* L)
        {
            results.push(L);
            results.release(L);
            answer(L, caller, succeeded ? std::optional(results.count) : std::nullopt);
        };
        receiver.universe.schedule.after(delay ? delay() : 0, &receiver, deliver);
        return true;
    };
}

void SimulatedRealm::answer(lua_State* L, const Wakeup& caller, std::optional<int> resultCount)
{
    if (isWaiting(L, caller.thread))
    {
        const Scheduler& scheduler = Runtime::of(L).scheduler;
        lua_rawcheckstack(caller.thread, resultCount.value_or(1));
        lua_xmove(L, caller.thread, resultCount.value_or(1));
        if (resultCount)
            scheduler.resume(L, caller.thread, *resultCount);
        else
            scheduler.raiseIn(L, caller.thread);
    }
    caller.release(L);
}

/// They are on top of the stack.
void SimulatedRealm::bindGlobals(lua_State* L)
{
    for (const char* global : kBoundGlobals)
    {
        lua_rawgetfield(L, -1, global);
        bind(L);
        lua_rawsetfield(L, -2, global);
    }
    for (const BoundLibrary& library : kBoundLibraries)
    {
        lua_rawgetfield(L, -1, library.name);
        lua_clonetable(L, -1);
        for (const char* function : library.functions)
        {
            if (!function)
                break;
            lua_rawgetfield(L, -1, function);
            if (library.drawsRandom)
                lua_pushcclosure(L, withOwnRandom, function, 1);
            bind(L);
            lua_rawsetfield(L, -2, function);
        }
        lua_rawsetfield(L, -3, library.name);
        lua_pop(L, 1);
    }
}

void SimulatedRealm::pushGlobals(lua_State* L)
{
    lua_rawcheckstack(L, 8);
    runtime.environments.pushSimulatedGlobals(L);
    lua_clonetable(L, -1);
    lua_remove(L, -2);
    // The spec's code follows the thread that runs it, as it does when it is not simulated.
    if (!isHome())
        bindGlobals(L);
    for (const char* global : {"_G", "shared"})
    {
        lua_newtable(L);
        lua_rawsetfield(L, -2, global);
    }
    setTreeGlobals(L, *world);
    runtime.environments.watch(L);
}

void SimulatedRealm::pushScope(lua_State* L)
{
    if (scope)
    {
        scope.push(L);
        return;
    }
    lua_createtable(L, 0, 1);
    pushGlobals(L);
    lua_rawsetfield(L, -2, "__index");
    scope = Ref(L, -1, owner);
}

int SimulatedRealm::pushGlobal(lua_State* L, const char* global)
{
    pushScope(L);
    lua_rawgetfield(L, -1, "__index");
    int type = lua_rawgetfield(L, -1, global);
    lua_replace(L, -3);
    lua_pop(L, 1);
    return type;
}

} // namespace mohs
