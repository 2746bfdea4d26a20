#include "sim/host.h"

#include "platform/hash.h"
#include "sim/universe.h"
#include "vm/roblox/roblox.h"

#include <lstate.h>

namespace mohs
{

namespace
{

/// The globals whose results depend on where they are called.
constexpr std::array kBoundGlobals = {"require", "tick", "time", "elapsedTime", "wait", "delay", "spawn"};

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

/// Calls the upvalue with the host's random stream in place of the VM's.
int withOwnRandom(lua_State* L)
{
    struct Swap
    {
        uint64_t& first;
        uint64_t& second;
        ~Swap() { std::swap(first, second); }
    } swap{L->global->rngstate, static_cast<Host*>(Realm::boundTo(L))->mathRandomState};
    std::swap(swap.first, swap.second);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

int carryTrace(lua_State* L)
{
    Machine::of(L).carryTrace(L, traceOf(L));
    return 1;
}

/// The body of a started thread. Its stack holds `carryTrace`, the function and the arguments.
int runToEnd(lua_State* L)
{
    return lua_pcallyieldable(L, lua_gettop(L) - 2, LUA_MULTRET, 1);
}

int announceEnd(lua_State* L, int status)
{
    auto& host = *static_cast<Host*>(Realm::ofThread(L));
    Host::OnEnd onEnd = host.universe.takeOnEnd(lua_tointeger(L, lua_upvalueindex(1)));
    lua_rawcheckstack(L, LUA_MINSTACK);
    // Luau leaves the failed function and its arguments under the error.
    if (status != LUA_OK)
    {
        lua_insert(L, Host::kFirstResult);
        lua_settop(L, Host::kFirstResult);
    }
    bool isHandled = onEnd && !host.isDead && onEnd(L, status == LUA_OK);
    lua_settop(L, Host::kFirstResult);
    if (status != LUA_OK && !isHandled && !host.takeError(L))
        Machine::of(L).reportThreadError(L, L);
    return 0;
}

int runUnyielding(lua_State* L)
{
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/// Moves the `count` values on top of the stack to a new thread of the host's, which takes their place.
lua_State* moveToThread(lua_State* L, const Host& host, int count)
{
    lua_State* thread = lua_newthread(L);
    ThreadData{static_cast<uint32_t>(Machine::of(L).recorder().currentCase()), host.id}.giveTo(thread);
    lua_insert(L, -count - 1);
    lua_rawcheckstack(thread, count + 2);
    lua_xmove(L, thread, count);
    return thread;
}

} // namespace

Failure describeError(lua_State* L, lua_State* thread)
{
    Failure failure{.message = optionalText(thread, -1).value_or("an unreadable error"), .trace = traceOf(thread)};
    int top = lua_gettop(L);
    lua_rawcheckstack(L, 4);
    Machine::of(L).loader.pushFramework(L, "@mohs/failure");
    lua_getfield(L, -1, "describe");
    lua_xpush(thread, L, -1);
    pushText(L, failure.trace);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK && !lua_isnil(L, -1))
        failure = readFailure(L, -1);
    lua_settop(L, top);
    return failure;
}

Host::Host(lua_State* L, Universe& universe, std::string name)
    : Realm(L)
    , universe(universe)
    , name(std::move(name))
    , entropy{universe.nextSeed()}
    , mathRandomState(entropy.next64())
    , startedAt(universe.clock.now())
{
    defersSignals = universe.settings.defersSignals;
    orderSalt = static_cast<uint64_t>(universe.chaos.vary(universe.choices.next(this->name), "order", 1000));
}

double Host::clock() const
{
    return toSeconds(universe.clock.now() + clockOffset);
}

double Host::gameTime() const
{
    return toSeconds(universe.clock.now() - startedAt);
}

double Host::unixTime() const
{
    return kSimulatedEpoch + toSeconds(universe.clock.now());
}

uint64_t Host::rankFor(Ticks wanted)
{
    return orderSalt ? RandomStream::mix(stableHash(name, orderSalt), sleeps++) : static_cast<uint64_t>(wanted);
}

void Host::wakeAfter(const Scheduler::Wakeup& wakeup, double seconds, bool reportsElapsed)
{
    Clock& time = universe.clock;
    Ticks delay = toTicks(seconds);
    universe.touch();
    time.wakeAt(time.frameAfter(delay), rankFor(time.now() + delay), *this, wakeup, reportsElapsed);
}

void Host::wakeExactlyAfter(const Scheduler::Wakeup& wakeup, Ticks delay, bool reportsElapsed)
{
    Ticks due = universe.clock.now() + delay;
    universe.touch();
    universe.clock.wakeAt(due, rankFor(due), *this, wakeup, reportsElapsed);
}

bool Host::takeError(lua_State* thread)
{
    return !universe.simulator.machine.settings.rules.allowStrayErrors &&
           universe.passToDriver(thread, traceOf(thread));
}

lua_State* Host::start(lua_State* L, int argumentCount, OnEnd onEnd)
{
    universe.touch();
    lua_State* thread = moveToThread(L, *this, argumentCount + 1);
    lua_pushinteger(thread, universe.keepOnEnd(std::move(onEnd)));
    lua_pushcclosurek(thread, runToEnd, "start", 1, announceEnd);
    lua_insert(thread, 1);
    lua_pushcfunction(thread, carryTrace, "trace");
    lua_insert(thread, 2);
    Machine::of(L).scheduler.resume(L, thread, argumentCount + 2);
    return thread;
}

lua_State* Host::runAtOnce(lua_State* L, int argumentCount)
{
    lua_State* thread = moveToThread(L, *this, argumentCount + 1);
    lua_pushcfunction(thread, runUnyielding, "callback");
    lua_insert(thread, 1);
    if (lua_resume(thread, L, argumentCount + 1) != LUA_OK &&
        optionalText(thread, -1).value_or("").ends_with("C-call boundary"))
        pushText(thread, format("{}: this callback may not yield", userLineOf(thread)));
    return thread;
}

Host::OnEnd Host::relayTo(Host& receiver, const Scheduler::Wakeup& caller, std::function<Ticks()> delay)
{
    return [&receiver, caller, delay = std::move(delay)](lua_State* thread, bool succeeded)
    {
        KeptValues results = KeptValues::from(thread, kFirstResult);
        auto deliver = [caller, results, succeeded](lua_State* L)
        {
            results.push(L);
            results.release(L);
            answer(L, caller, succeeded ? std::optional(results.count) : std::nullopt);
        };
        receiver.universe.clock.after(delay ? delay() : 0, &receiver, deliver);
        return true;
    };
}

void Host::answer(lua_State* L, const Scheduler::Wakeup& caller, std::optional<int> resultCount)
{
    if (Scheduler::isWaiting(L, caller))
    {
        const Scheduler& scheduler = Machine::of(L).scheduler;
        lua_rawcheckstack(caller.thread, resultCount.value_or(1));
        lua_xmove(L, caller.thread, resultCount.value_or(1));
        resultCount ? scheduler.resume(L, caller.thread, *resultCount) : scheduler.raiseIn(L, caller.thread);
    }
    Scheduler::release(L, caller);
}

void Host::pushGlobals(lua_State* L)
{
    lua_rawcheckstack(L, 8);
    Machine::of(L).environments.pushRobloxTemplate(L);
    lua_clonetable(L, -1);
    lua_remove(L, -2);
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

    for (const char* global : {"_G", "shared"})
    {
        lua_newtable(L);
        lua_rawsetfield(L, -2, global);
    }
    for (const char* global : {"game", "Game"})
    {
        game().push(L);
        lua_rawsetfield(L, -2, global);
    }
    for (const char* global : {"workspace", "Workspace"})
    {
        service("Workspace").push(L);
        lua_rawsetfield(L, -2, global);
    }
    Machine::of(L).environments.watch(L);
}

void Host::pushScope(lua_State* L)
{
    if (scopeRef != LUA_NOREF)
    {
        lua_getref(L, scopeRef);
        return;
    }
    lua_createtable(L, 0, 1);
    pushGlobals(L);
    lua_rawsetfield(L, -2, "__index");
    scopeRef = lua_ref(L, -1);
}

void Host::pushGlobal(lua_State* L, const char* global)
{
    pushScope(L);
    lua_rawgetfield(L, -1, "__index");
    lua_rawgetfield(L, -1, global);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

void Host::pushModuleScope(lua_State* L, const Module& module)
{
    pushScope(L);
    const Instance* script = module.embedded ? nullptr : universe.simulator.place().instanceOf(module.path);
    pushInstance(L, script ? copyOf(*script) : nullptr);
}

} // namespace mohs
