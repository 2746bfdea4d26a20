#pragma once

#include <lua.h>

#include <cstdint>
#include <vector>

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
    void disconnect(lua_State* L, uint64_t id);
    [[nodiscard]] bool isConnected(uint64_t id) const;
    /// Returns how many of the listeners were waiting threads.
    size_t disconnectAll(lua_State* L);

    [[nodiscard]] bool hasListeners() const { return !listeners.empty(); }

private:
    struct Listener
    {
        uint64_t id;
        int ref;
        /// The thread data of the thread that connected, which says who answers for the handler.
        void* owner;
        bool isOnce;
    };

    /// The first whose id is `id` or more.
    [[nodiscard]] std::vector<Listener>::const_iterator from(uint64_t id) const;

    /// By rising id.
    std::vector<Listener> listeners;
    uint64_t nextId = 0;
    int userdataRef = LUA_NOREF;
};

} // namespace mohs
