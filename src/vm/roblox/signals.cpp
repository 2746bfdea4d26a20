#include "vm/roblox/signals.h"

#include "vm/machine.h"
#include "vm/roblox/roblox.h"
#include "vm/stack.h"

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
    *static_cast<Connection*>(lua_newuserdatataggedwithmetatable(L, sizeof(Connection), ConnectionTag)) = {
        &signal, signal.connect(L, 2, IsOnce)
    };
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

void pushCopy(lua_State* L, int index, int depth)
{
    lua_rawcheckstack(L, 5);
    if (!lua_istable(L, index))
    {
        lua_pushvalue(L, index);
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
        pushCopy(L, copy + 2, depth + 1);
        lua_rawset(L, copy);
    }
}

} // namespace

void pushTransferCopy(lua_State* L, int index)
{
    pushCopy(L, lua_absindex(L, index), 0);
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

std::vector<Signal::Listener>::const_iterator Signal::from(uint64_t id) const
{
    return std::ranges::lower_bound(listeners, id, {}, &Listener::id);
}

uint64_t Signal::connect(lua_State* L, int index, bool isOnce)
{
    listeners.push_back({nextId, lua_ref(L, index), lua_getthreaddata(L), isOnce});
    return nextId++;
}

bool Signal::isConnected(uint64_t id) const
{
    return from(id) != listeners.end() && from(id)->id == id;
}

void Signal::disconnect(lua_State* L, uint64_t id)
{
    if (!isConnected(id))
        return;
    lua_unref(L, from(id)->ref);
    listeners.erase(from(id));
}

size_t Signal::disconnectAll(lua_State* L)
{
    size_t waiting = 0;
    for (const Listener& listener : std::exchange(listeners, {}))
    {
        waiting +=
            lua_getref(L, listener.ref) == LUA_TTHREAD && lua_costatus(L, lua_tothread(L, -1)) == LUA_COSUS ? 1 : 0;
        lua_pop(L, 1);
        lua_unref(L, listener.ref);
    }
    return waiting;
}

void Signal::fire(lua_State* L, int argumentCount, bool copiesTables)
{
    Machine& machine = Machine::of(L);
    int top = lua_gettop(L);
    lua_rawcheckstack(L, 3);

    // Handlers may connect and disconnect, so each is found afresh. Those that connect now wait for the next firing.
    uint64_t end = nextId;
    for (uint64_t id = 0; from(id) != listeners.end() && from(id)->id < end; lua_settop(L, top))
    {
        Listener listener = *from(id);
        id = listener.id + 1;
        lua_getref(L, listener.ref);
        if (listener.isOnce)
            disconnect(L, listener.id);

        lua_State* thread = lua_tothread(L, -1);
        if (thread && lua_costatus(L, thread) != LUA_COSUS)
            continue;
        if (!thread)
        {
            thread = lua_newthread(L);
            lua_setthreaddata(thread, listener.owner);
            lua_xpush(L, thread, -2);
        }

        lua_rawcheckstack(thread, argumentCount);
        for (int argument = top - argumentCount + 1; argument <= top; ++argument)
        {
            if (copiesTables)
                pushTransferCopy(L, argument);
            else
                lua_pushvalue(L, argument);
            lua_xmove(L, thread, 1);
        }
        machine.scheduler.resume(L, thread, argumentCount);
    }
    lua_settop(L, top - argumentCount);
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
