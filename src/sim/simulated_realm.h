#pragma once

#include "results/file_result.h"
#include "roblox/world.h"
#include "vm/random_stream.h"

namespace mohs
{

class Server;
class Universe;

/// A place where threads run in a universe: a server, a client, or the test itself, which has no world.
class SimulatedRealm : public Realm
{
public:
    /// Called when a function has ended, with its results or its error from `kFirstResult` up on the thread's stack.
    /// Returns whether it has dealt with an error, which is otherwise reported.
    using OnEnd = std::function<bool(lua_State* thread, bool succeeded)>;
    static constexpr int kFirstResult = 2;

    SimulatedRealm(Universe& universe, std::string name);

    /// The instance must be of a simulated world.
    static SimulatedRealm& of(const Instance& instance) { return static_cast<SimulatedRealm&>(instance.world.realm); }
    /// That of the instance that a method was called on, which must be a `className`.
    static SimulatedRealm& ofSelf(lua_State* L, std::string_view className);

    bool takeError(lua_State* thread) override;
    void pushScope(lua_State* L) override;

    // These take a function and its arguments from the top of the stack, and leave their thread there.
    /// Runs it until it first yields. Whatever resumes it later, its end is seen.
    lua_State* start(lua_State* L, int argumentCount, OnEnd onEnd = {});
    /// For a callback that may not yield. The thread's status says how it went, and its stack has the results.
    lua_State* runAtOnce(lua_State* L, int argumentCount);
    /// An `OnEnd` that gives the results or the error to a thread of `receiver`, after `delay`.
    static OnEnd relayTo(SimulatedRealm& receiver, const Wakeup& caller, std::function<Ticks()> delay = {});

    /// Resumes a waiting caller with that many values from the top of the stack, or else raises the topmost there.
    static void answer(lua_State* L, const Wakeup& caller, std::optional<int> resultCount);

    /// Pushes one of this realm's own globals, and returns its type.
    int pushGlobal(lua_State* L, const char* global);

    /// Puts what Roblox runs in no stated order into this seed's order.
    template<typename T>
    void shuffle(std::vector<T>& items) const
    {
        for (size_t count = items.size(); orderSalt && count > 1; --count)
            std::swap(items[count - 1], items[RandomStream::mix(orderSalt, count) % count]);
    }

    /// Null on a client.
    virtual Server* asServer() { return nullptr; }
    virtual void trace(Heap& heap);

    Universe& universe;
    const std::string name;
    /// For GUIDs, and the seeds of this realm's other streams.
    RandomStream entropy;
    uint64_t mathRandomState;
    Attachments state;
    /// What tests know it by.
    Ref handle;

protected:
    /// What `os.clock` reads on a server or a client when its universe begins. Roblox promises nothing of it, but it is
    /// never near zero, where code that starts from `local last = 0` would go another way.
    static constexpr Ticks kLeastUptime = 10000 * kSecond;

    uint64_t rankFor(Ticks wanted) override;

private:
    void pushGlobals(lua_State* L);
    void bindGlobals(lua_State* L);

    uint64_t sleeps = 0;
    Ref scope;
};

/// The error on top of a thread's stack, as the test's report would give it. `L` is the running thread.
Failure describeError(lua_State* L, lua_State* thread);

} // namespace mohs
