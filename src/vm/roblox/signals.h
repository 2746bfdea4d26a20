#pragma once

#include "vm/realm.h"

namespace mohs
{

/// An RBXScriptSignal that calls its handlers at once, each on a thread of its own, in the order that they connected.
/// It must stay at its address while scripts can reach it.
class Signal
{
public:
    /// The same userdata every time.
    void push(lua_State* L);

    /// Fires with the `argumentCount` values on top of the stack, and pops them. Each handler gets its own copies of
    /// tables when `copiesTables` is set.
    void fire(lua_State* L, int argumentCount, bool copiesTables = false);

    /// `index` holds a function, or the thread that waits. Returns the connection's id.
    uint64_t connect(lua_State* L, int index, bool isOnce);
    void pushConnection(lua_State* L, uint64_t id);
    void disconnect(lua_State* L, uint64_t id);
    [[nodiscard]] bool isConnected(uint64_t id) const;
    /// Returns how many of the listeners were waiting threads.
    size_t disconnectAll(lua_State* L);

    [[nodiscard]] bool hasListeners() const { return listeners.size() > gaps; }

    /// If set, its handlers run there, and perhaps in another order.
    const Realm* realm = nullptr;
    std::function<void(lua_State* L)> onConnect;
    /// A handler's thread serves again unless it yields. That pays for a signal that fires every frame.
    bool reusesThreads = false;

private:
    struct Listener
    {
        uint64_t id;
        /// `LUA_NOREF` marks the gap that a disconnected listener leaves.
        int ref;
        /// The thread data of the thread that connected, which says who answers for the handler.
        ThreadData owner;
        bool isOnce;
    };

    /// The first that is still connected and has an id from `id` up to, but not including, `end`. Null for none.
    [[nodiscard]] const Listener* firstBetween(uint64_t id, uint64_t end) const;

    void call(lua_State* L, const Listener& listener, int argumentCount, bool copiesTables);
    void callLater(lua_State* L, Listener listener, int argumentCount, bool copiesTables);
    lua_State* threadForHandler(lua_State* L);

    lua_State* spareThread = nullptr;
    int spareThreadRef = LUA_NOREF;
    /// By rising id.
    std::vector<Listener> listeners;
    /// They are closed all at once, so that disconnecting does not move every later listener.
    size_t gaps = 0;
    uint64_t nextId = 0;
    /// Disconnecting discards a deferred call, and destroying the instance does not.
    uint64_t clearedBefore = 0;
    int userdataRef = LUA_NOREF;
};

} // namespace mohs
