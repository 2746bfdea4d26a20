#include "vm/roblox/signals.h"

#include "vm/machine.h"
#include "vm/random_stream.h"
#include "vm/roblox/roblox.h"
#include "vm/stack.h"

#include <lstate.h>

#include <utility>

namespace mohs
{

namespace
{

constexpr int kMaxCopyDepth = 200;

struct Connection
{
    Signal* signal;
    uint64_t id;
};

Signal& checkSignal(lua_State* L)
{
    return **static_cast<Signal**>(luaL_checkudatatagged(L, 1, SignalTag));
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

int disconnect(lua_State* L)
{
    const auto& connection = *static_cast<Connection*>(luaL_checkudatatagged(L, 1, ConnectionTag));
    connection.signal->disconnect(L, connection.id);
    return 0;
}

int indexConnection(lua_State* L)
{
    const auto& connection = *static_cast<Connection*>(luaL_checkudatatagged(L, 1, ConnectionTag));
    std::string name = asciiLower(checkText(L, 2));
    if (name == "connected")
        lua_pushboolean(L, connection.signal->isConnected(connection.id));
    else if (name == "disconnect")
        lua_pushvalue(L, lua_upvalueindex(1));
    else
        raise(L, format("{} is not a valid member of RBXScriptConnection", checkText(L, 2)));
    return 1;
}

void pushCopy(lua_State* L, int index, const PushLeaf& pushLeaf, int depth)
{
    lua_rawcheckstack(L, 5);
    if (!lua_istable(L, index))
    {
        pushLeaf ? pushLeaf(L, index) : lua_pushvalue(L, index);
        return;
    }
    if (depth > kMaxCopyDepth)
        raise(L, "tables cannot be cyclic");

    int length = lua_objlen(L, index);
    lua_createtable(L, length, 0);
    int copy = lua_gettop(L);
    for (int at = 0; (at = lua_rawiter(L, index, at)) >= 0; lua_settop(L, copy))
    {
        bool isElement = lua_type(L, -2) == LUA_TNUMBER && lua_tonumber(L, -2) >= 1 && lua_tonumber(L, -2) <= length;
        if (length > 0 && !isElement)
            continue;
        if (isElement)
            lua_pushvalue(L, copy + 1);
        else
            luaL_tolstring(L, copy + 1, nullptr);
        pushCopy(L, copy + 2, pushLeaf, depth + 1);
        lua_rawset(L, copy);
    }
}

} // namespace

void pushTransferCopy(lua_State* L, int index, const PushLeaf& pushLeaf)
{
    pushCopy(L, lua_absindex(L, index), pushLeaf, 0);
}

void Signal::push(lua_State* L)
{
    if (userdataRef != LUA_NOREF)
    {
        lua_getref(L, userdataRef);
        return;
    }
    *static_cast<Signal**>(lua_newuserdatataggedwithmetatable(L, sizeof(Signal*), SignalTag)) = this;
    userdataRef = lua_ref(L, -1);
}

const Signal::Listener* Signal::firstBetween(uint64_t id, uint64_t end) const
{
    auto listener = std::ranges::lower_bound(listeners, id, {}, &Listener::id);
    for (; listener != listeners.end() && listener->id < end; ++listener)
        if (listener->ref != LUA_NOREF)
            return &*listener;
    return nullptr;
}

uint64_t Signal::connect(lua_State* L, int index, bool isOnce)
{
    ThreadData owner = ThreadData::of(L);
    owner.realmId = realm ? realm->id : owner.realmId;
    listeners.push_back({nextId, lua_ref(L, index), owner, isOnce});
    if (onConnect)
        onConnect(L);
    return nextId++;
}

void Signal::pushConnection(lua_State* L, uint64_t id)
{
    *static_cast<Connection*>(lua_newuserdatataggedwithmetatable(L, sizeof(Connection), ConnectionTag)) = {this, id};
}

bool Signal::isConnected(uint64_t id) const
{
    return firstBetween(id, id + 1) != nullptr;
}

void Signal::disconnect(lua_State* L, uint64_t id)
{
    if (!isConnected(id))
        return;
    Listener& listener = *std::ranges::lower_bound(listeners, id, {}, &Listener::id);
    lua_unref(L, std::exchange(listener.ref, LUA_NOREF));
    if (++gaps > listeners.size() / 2)
    {
        std::erase_if(listeners, [](const Listener& each) { return each.ref == LUA_NOREF; });
        gaps = 0;
    }
}

size_t Signal::disconnectAll(lua_State* L)
{
    size_t waiting = 0;
    clearedBefore = nextId;
    gaps = 0;
    for (const Listener& listener : std::exchange(listeners, {}))
    {
        if (listener.ref == LUA_NOREF)
            continue;
        waiting +=
            lua_getref(L, listener.ref) == LUA_TTHREAD && lua_costatus(L, lua_tothread(L, -1)) == LUA_COSUS ? 1 : 0;
        lua_pop(L, 1);
        lua_unref(L, listener.ref);
    }
    return waiting;
}

lua_State* Signal::threadForHandler(lua_State* L)
{
    if (!reusesThreads)
        return lua_newthread(L);
    if (spareThread && spareThread->isactive)
        return lua_newthread(L);
    if (!spareThread)
    {
        spareThread = lua_newthread(L);
        lua_unref(L, std::exchange(spareThreadRef, lua_ref(L, -1)));
    }
    return spareThread;
}

/// The arguments are on top of the stack.
void Signal::call(lua_State* L, const Listener& listener, int argumentCount, bool copiesTables)
{
    int top = lua_gettop(L);
    lua_getref(L, listener.ref);
    lua_State* thread = lua_tothread(L, -1);
    bool isWaiting = !thread || lua_costatus(L, thread) == LUA_COSUS;
    if (!thread)
    {
        thread = threadForHandler(L);
        listener.owner.giveTo(thread);
        lua_xpush(L, thread, top + 1);
    }
    if (listener.isOnce)
        disconnect(L, listener.id);

    if (isWaiting)
    {
        lua_rawcheckstack(thread, argumentCount);
        for (int argument = top - argumentCount + 1; argument <= top; ++argument)
        {
            if (copiesTables)
                pushTransferCopy(L, argument);
            lua_xpush(L, thread, copiesTables ? -1 : argument);
        }
        Machine::of(L).scheduler.resume(L, thread, argumentCount);
    }
    if (thread == spareThread && thread->status != LUA_OK)
        spareThread = nullptr;
    lua_settop(L, top);
}

void Signal::callLater(lua_State* L, Listener listener, int argumentCount, bool copiesTables)
{
    // Its upvalues are the signal, the connection's id, and whether that connection was for one call only.
    auto callIfStillWanted = [](lua_State* thread)
    {
        const auto& signal = *static_cast<Signal*>(lua_tolightuserdata(thread, lua_upvalueindex(1)));
        auto id = static_cast<uint64_t>(lua_tonumber(thread, lua_upvalueindex(2)));
        bool isWanted =
            signal.isConnected(id) || id < signal.clearedBefore || lua_toboolean(thread, lua_upvalueindex(3));
        return isWanted ? lua_callyieldable(thread, lua_gettop(thread) - 1, 0) : 0;
    };

    int top = lua_gettop(L);
    if (lua_getref(L, listener.ref) == LUA_TFUNCTION)
    {
        lua_State* thread = lua_newthread(L);
        listener.owner.giveTo(thread);
        lua_insert(L, -2);
        lua_pushlightuserdata(thread, this);
        lua_pushnumber(thread, static_cast<double>(listener.id));
        lua_pushboolean(thread, listener.isOnce);
        lua_pushcclosurek(thread, callIfStillWanted, "handler", 3, [](lua_State* /*L*/, int /*status*/) { return 0; });
    }
    for (int argument = top - argumentCount + 1; argument <= top; ++argument)
        copiesTables ? pushTransferCopy(L, argument) : lua_pushvalue(L, argument);
    Machine::of(L).scheduler.defer(L, top + 1);
    lua_settop(L, top);
    if (listener.isOnce)
        disconnect(L, listener.id);
}

void Signal::fire(lua_State* L, int argumentCount, bool copiesTables)
{
    lua_rawcheckstack(L, argumentCount + 3);
    // Handlers may connect and disconnect, so each is found afresh. Those that connect now wait for the next firing.
    auto callBetween = [&](uint64_t id, uint64_t end)
    {
        for (const Listener* next = firstBetween(id, end); next && !(realm && realm->isDead);
             next = firstBetween(id, end))
        {
            id = next->id + 1;
            // A frame is a resumption point itself.
            if (realm && realm->defersSignals && !reusesThreads)
                callLater(L, *next, argumentCount, copiesTables);
            else
                call(L, *next, argumentCount, copiesTables);
        }
    };

    uint64_t end = nextId;
    if (realm && realm->orderSalt && listeners.size() > 1)
    {
        std::vector<std::pair<uint64_t, uint64_t>> ranked;
        ranked.reserve(listeners.size());
        for (const Listener& listener : listeners)
            ranked.emplace_back(RandomStream::mix(realm->orderSalt, listener.id), listener.id);
        std::ranges::sort(ranked);
        for (auto [rank, id] : ranked)
            callBetween(id, id + 1);
    }
    else
        callBetween(0, end);
    lua_pop(L, argumentCount);
}

void openSignals(lua_State* L)
{
    beginType(L, "RBXScriptSignal");
    lua_newtable(L);
    setFunctions(
        L,
        {{"Connect", connect<false>},
         {"connect", connect<false>},
         {"Once", connect<true>},
         {"Wait", wait},
         {"wait", wait}}
    );
    lua_setfield(L, -2, "__index");
    finishType(L, SignalTag);

    beginType(L, "RBXScriptConnection");
    lua_pushcfunction(L, disconnect, "Disconnect");
    lua_pushcclosure(L, indexConnection, "__index", 1);
    lua_setfield(L, -2, "__index");
    finishType(L, ConnectionTag);
}

} // namespace mohs
