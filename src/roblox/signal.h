#pragma once

#include "vm/realm.h"

namespace mohs
{

/// An RBXScriptSignal. Each handler runs on a thread of its own, in the order that they connected.
class Signal final : public HeapObject
{
public:
    /// In a simulated realm its handlers run there, and perhaps later or in another order. `holder` stays alive with
    /// it.
    Signal(Realm& realm, HeapObject* holder, std::string name);

    /// Null for any other value.
    static Signal* at(lua_State* L, int index);
    /// The same userdata every time.
    void push(lua_State* L);

    /// Fires with the `argumentCount` values on top of the stack, and pops them. Each handler gets its own copies of
    /// tables when `copiesTables` is set.
    void fire(lua_State* L, int argumentCount, bool copiesTables = false);

    /// `index` holds a function, or the thread that waits. Returns the connection's id.
    uint64_t connect(lua_State* L, int index, bool isOnce);
    void pushConnection(lua_State* L, uint64_t id);
    void disconnect(lua_State* L, uint64_t id);
    /// Also drops its deferred calls, as a script's `Disconnect` does and destroying the instance does not.
    void cancel(lua_State* L, uint64_t id);
    [[nodiscard]] bool isConnected(uint64_t id) const;
    void disconnectAll(lua_State* L);

    [[nodiscard]] bool hasListeners() const { return listeners.size() > gaps; }
    [[nodiscard]] size_t countWaiting(lua_State* L) const;

    void trace(Heap& heap) override;

    Realm& realm;
    const std::string name;
    std::function<void(lua_State* L)> onConnect;
    /// A frame is a resumption point itself, so it never defers. Its handlers' threads serve again unless they yield.
    bool isOfFrames = false;
    /// Roblox states the order of its handlers, so no seed varies it.
    bool keepsOrder = false;

private:
    struct Listener
    {
        uint64_t id;
        /// An empty one marks the gap that a disconnected listener leaves.
        Ref function;
        /// Set when that is a thread that waits.
        lua_State* waiter;
        /// The thread data of the thread that connected, which says who answers for the handler.
        ThreadData owner;
        bool isOnce;
    };

    /// The first that is still connected and has an id from `id` up to, but not including, `end`. Null for none.
    [[nodiscard]] const Listener* firstBetween(uint64_t id, uint64_t end) const;

    void failIfHomeHasStopped() const;
    void callBetween(lua_State* L, uint64_t id, uint64_t end, int argumentCount, bool copiesTables);
    void call(lua_State* L, Listener listener, int argumentCount, bool copiesTables);
    void callLater(lua_State* L, Listener listener, int argumentCount, bool copiesTables);
    static int callIfStillWanted(lua_State* L);
    lua_State* threadForHandler(lua_State* L);

    HeapObject* holder;
    lua_State* spareThread = nullptr;
    Ref spareThreadRef;
    /// By rising id.
    std::vector<Listener> listeners;
    /// They are closed all at once, so that disconnecting does not move every later listener.
    size_t gaps = 0;
    uint64_t nextId = 0;
    /// By the connection's id, how many of its calls are deferred.
    std::unique_ptr<std::unordered_map<uint64_t, size_t>> pendingCalls;
    /// How many of its own firings have led to the handler that is running.
    int depth = 0;
    Ref userdata;
};

/// Makes the metatables of signals and connections. Once for each VM.
void openSignalTypes(lua_State* L);

} // namespace mohs
