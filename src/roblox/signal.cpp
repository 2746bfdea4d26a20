#include "roblox/signal.h"

#include "platform/scoped_value.h"
#include "roblox/heap_userdata.h"
#include "roblox/needs_engine.h"
#include "roblox/transfer_copy.h"
#include "roblox/type.h"
#include "roblox/userdata.h"
#include "vm/random_stream.h"
#include "vm/runtime.h"

#include <utility>

namespace mohs
{

namespace
{

/// As Roblox's guide to deferred events states it.
constexpr int kDeepestReentry = 10;

struct Connection
{
    HeapObject* signal;
    uint64_t id;

    static Connection& at(lua_State* L, int index)
    {
        return *static_cast<Connection*>(luaL_checkudatatagged(L, index, ConnectionTag));
    }

    [[nodiscard]] Signal& source() const { return *static_cast<Signal*>(signal); }
};

Signal& checkSignal(lua_State* L)
{
    luaL_checkudatatagged(L, 1, SignalTag);
    return *Signal::at(L, 1);
}

template<bool IsOnce>
int connect(lua_State* L)
{
    Signal& signal = checkSignal(L);
    if (!lua_isfunction(L, 2))
        raise(L, "Attempt to connect failed: Passed value is not a function");
    signal.pushConnection(L, signal.connect(L, 2, IsOnce));
    return 1;
}

int wait(lua_State* L)
{
    Signal& signal = checkSignal(L);
    lua_pushthread(L);
    if (lua_isyieldable(L))
        signal.connect(L, -1, true);
    return lua_yield(L, 0);
}

int connectParallel(lua_State* L)
{
    needEngine(L, "RBXScriptSignal:ConnectParallel");
}

/// The methods are the upvalue.
int indexSignal(lua_State* L)
{
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL)
        raiseNoMember(L, checkText(L, 2), "RBXScriptSignal");
    return 1;
}

int disconnect(lua_State* L)
{
    const Connection& connection = Connection::at(L, 1);
    connection.source().cancel(L, connection.id);
    return 0;
}

/// `Disconnect` is the upvalue.
int indexConnection(lua_State* L)
{
    const Connection& connection = Connection::at(L, 1);
    std::string_view name = checkText(L, 2);
    if (name == "Connected" || name == "connected")
        return give(L, connection.source().isConnected(connection.id));
    if (name != "Disconnect" && name != "disconnect")
        raiseNoMember(L, name, "RBXScriptConnection");
    lua_pushvalue(L, lua_upvalueindex(1));
    return 1;
}

void pushArgument(lua_State* L, int index, bool copiesTables)
{
    if (copiesTables)
        pushTransferCopy(L, index);
    else
        lua_pushvalue(L, index);
}

} // namespace

Signal::Signal(Realm& realm, HeapObject* holder, std::string name)
    : realm(realm)
    , name(std::move(name))
    , holder(holder)
{
}

Signal* Signal::at(lua_State* L, int index)
{
    return static_cast<Signal*>(heapObjectAt(L, index, SignalTag));
}

void Signal::push(lua_State* L)
{
    pushHeapObject(L, *this, userdata, SignalTag);
}

void Signal::trace(Heap& heap)
{
    heap.mark(holder);
    heap.mark(realm.owner);
    for (const Listener& listener : listeners)
        if (listener.function)
            heap.mark(realm.runtime.realms[listener.owner.realmId]->owner);
}

const Signal::Listener* Signal::firstBetween(uint64_t id, uint64_t end) const
{
    auto listener = std::ranges::lower_bound(listeners, id, {}, &Listener::id);
    for (; listener != listeners.end() && listener->id < end; ++listener)
        if (listener->function)
            return &*listener;
    return nullptr;
}

uint64_t Signal::connect(lua_State* L, int index, bool isOnce)
{
    failIfHomeHasStopped();
    ThreadData owner = realm.isSimulated() ? realm.adopted(ThreadData::of(L)) : ThreadData::of(L);
    owner.isExcused = 0;
    listeners.push_back({nextId, Ref(L, index, this), lua_tothread(L, index), owner, isOnce});
    if (onConnect)
        onConnect(L);
    return nextId++;
}

void Signal::pushConnection(lua_State* L, uint64_t id)
{
    Heap::Pins pins(realm.runtime.heap, this);
    *static_cast<Connection*>(lua_newuserdatataggedwithmetatable(L, sizeof(Connection), ConnectionTag)) = {this, id};
}

bool Signal::isConnected(uint64_t id) const
{
    const Listener* listener = firstBetween(id, id + 1);
    return listener && !realm.runtime.hasStopped(listener->owner.realmId);
}

void Signal::cancel(lua_State* L, uint64_t id)
{
    disconnect(L, id);
    if (pendingCalls)
        pendingCalls->erase(id);
}

void Signal::failIfHomeHasStopped() const
{
    if (realm.isDead && realm.isHome())
        realm.runtime.recorder().fail(
            {.message = format(
                 "no handler of {} can run, since the server or client that this file runs on has stopped; test a "
                 "shutdown or a kick on a server of its own, from Sim.universe():server()",
                 name
             )}
        );
}

void Signal::disconnect(lua_State* L, uint64_t id)
{
    if (!firstBetween(id, id + 1))
        return;
    std::ranges::lower_bound(listeners, id, {}, &Listener::id)->function.release(L);
    if (++gaps > listeners.size() / 2)
    {
        std::erase_if(listeners, [](const Listener& each) { return !each.function; });
        gaps = 0;
    }
}

void Signal::disconnectAll(lua_State* L)
{
    gaps = 0;
    for (Listener& listener : std::exchange(listeners, {}))
        listener.function.release(L);
}

size_t Signal::countWaiting(lua_State* L) const
{
    auto waits = [L](const Listener& each) { return each.function && each.waiter && isWaiting(L, each.waiter); };
    return static_cast<size_t>(std::ranges::count_if(listeners, waits));
}

/// A new thread is left on the stack.
lua_State* Signal::threadForHandler(lua_State* L)
{
    if (spareThread && lua_costatus(L, spareThread) == LUA_COFIN)
        return spareThread;
    lua_State* thread = lua_newthread(L);
    if (isOfFrames && !spareThread)
    {
        spareThread = thread;
        spareThreadRef = Ref(L, -1, this);
    }
    return thread;
}

/// The arguments are on top of the stack.
void Signal::call(lua_State* L, Listener listener, int argumentCount, bool copiesTables)
{
    int top = lua_gettop(L);
    listener.function.push(L);
    lua_State* thread = listener.waiter;
    if (!thread)
    {
        thread = threadForHandler(L);
        listener.owner.giveTo(thread);
        lua_xpush(L, thread, top + 1);
    }
    if (listener.isOnce)
        disconnect(L, listener.id);

    if (!listener.waiter || isWaiting(L, thread))
    {
        for (int argument = top - argumentCount + 1; argument <= top; ++argument)
            pushArgument(L, argument, copiesTables);
        lua_rawcheckstack(thread, argumentCount);
        lua_xmove(L, thread, argumentCount);
        realm.runtime.scheduler.resume(L, thread, argumentCount);
    }
    if (thread == spareThread && lua_status(thread) != LUA_OK)
    {
        spareThread = nullptr;
        spareThreadRef.release(L);
    }
    lua_settop(L, top);
}

/// Takes the handler and its arguments. Its upvalues are the connection, and the depth of this firing.
int Signal::callIfStillWanted(lua_State* L)
{
    const Connection& connection = Connection::at(L, lua_upvalueindex(1));
    Signal& signal = connection.source();
    auto pending = signal.pendingCalls->find(connection.id);
    if (pending == signal.pendingCalls->end())
        return 0;
    if (--pending->second == 0)
        signal.pendingCalls->erase(pending);
    ScopedValue nesting(signal.depth, lua_tointeger(L, lua_upvalueindex(2)));
    return lua_callyieldable(L, lua_gettop(L) - 1, 0);
}

void Signal::callLater(lua_State* L, Listener listener, int argumentCount, bool copiesTables)
{
    int top = lua_gettop(L);
    if (!listener.waiter)
    {
        lua_State* thread = lua_newthread(L);
        listener.owner.giveTo(thread);
        pushConnection(thread, listener.id);
        lua_pushinteger(thread, depth);
        if (!pendingCalls)
            pendingCalls = std::make_unique<std::unordered_map<uint64_t, size_t>>();
        ++(*pendingCalls)[listener.id];
        lua_pushcclosurek(thread, callIfStillWanted, "handler", 2, [](lua_State* /*L*/, int /*status*/) { return 0; });
    }
    listener.function.push(L);
    for (int argument = top - argumentCount + 1; argument <= top; ++argument)
        pushArgument(L, argument, copiesTables);
    realm.runtime.scheduler.defer(L, top + 1);
    lua_settop(L, top);
    if (listener.isOnce)
        disconnect(L, listener.id);
}

/// Handlers may connect and disconnect, so each is found afresh.
void Signal::callBetween(lua_State* L, uint64_t id, uint64_t end, int argumentCount, bool copiesTables)
{
    for (const Listener* next = firstBetween(id, end); next && !realm.isDead; next = firstBetween(id, end))
    {
        id = next->id + 1;
        Listener listener = *next;
        listener.owner.isExcused = ThreadData::of(L).isExcused;
        if (realm.runtime.hasStopped(listener.owner.realmId))
            disconnect(L, listener.id);
        else if (realm.defersSignals && !isOfFrames)
            callLater(L, listener, argumentCount, copiesTables);
        else
            call(L, listener, argumentCount, copiesTables);
    }
}

void Signal::fire(lua_State* L, int argumentCount, bool copiesTables)
{
    Heap::Pins pins(realm.runtime.heap, this);
    lua_rawcheckstack(L, argumentCount + 3);
    ScopedValue nesting(depth, depth + 1);
    if (hasListeners())
        failIfHomeHasStopped();
    if (depth > kDeepestReentry && realm.isSimulated() && hasListeners())
    {
        Failure failure{
            .message = format("Maximum event re-entrancy depth exceeded for {}", name), .trace = traceOf(L)
        };
        realm.runtime.recorder().failOnThread(ThreadData::of(L).caseIndex, std::move(failure));
    }
    else if (realm.orderSalt && listeners.size() > 1 && !keepsOrder)
    {
        std::vector<std::pair<uint64_t, uint64_t>> ranked;
        ranked.reserve(listeners.size());
        for (const Listener& listener : listeners)
            ranked.emplace_back(RandomStream::mix(realm.orderSalt, listener.id), listener.id);
        std::ranges::sort(ranked);
        for (auto [rank, id] : ranked)
            callBetween(L, id, id + 1, argumentCount, copiesTables);
    }
    else
    {
        // Those that connect now wait for the next firing.
        callBetween(L, 0, nextId, argumentCount, copiesTables);
    }
    lua_pop(L, argumentCount);
}

void openSignalTypes(lua_State* L)
{
    pushNewMetatable(L, "RBXScriptSignal", [](lua_State* L) { return give(L, "Signal " + checkSignal(L).name); });
    lua_newtable(L);
    setFunctions(
        L,
        {{"Connect", connect<false>},
         {"connect", connect<false>},
         {"ConnectParallel", connectParallel},
         {"Once", connect<true>},
         {"Wait", wait},
         {"wait", wait}}
    );
    lua_pushcclosure(L, indexSignal, "__index", 1);
    lua_setfield(L, -2, "__index");
    finishHeapType(L, SignalTag);

    pushNewMetatable(L, "RBXScriptConnection", [](lua_State* L) { return give(L, std::string_view("Connection")); });
    lua_pushcfunction(L, disconnect, "Disconnect");
    lua_pushcclosure(L, indexConnection, "__index", 1);
    lua_setfield(L, -2, "__index");
    finishHeapType(L, ConnectionTag);
}

} // namespace mohs
