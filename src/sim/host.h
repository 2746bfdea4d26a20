#pragma once

#include "sim/clock.h"
#include "sim/object.h"
#include "vm/random_stream.h"

#include <list>

namespace mohs
{

class Server;
class Universe;

/// A place where threads run in a universe: a server, a client, or the test itself.
class Host : public Realm
{
public:
    /// Called when a function has ended, with its results or its error from `kFirstResult` up on the thread's stack.
    /// Returns whether it has dealt with an error, which is otherwise reported.
    using OnEnd = std::function<bool(lua_State* thread, bool succeeded)>;
    static constexpr int kFirstResult = 2;

    Host(lua_State* L, Universe& universe, std::string name);

    [[nodiscard]] double clock() const override;
    [[nodiscard]] double gameTime() const override;
    [[nodiscard]] double unixTime() const override;
    void wakeAfter(const Scheduler::Wakeup& wakeup, double seconds, bool reportsElapsed) override;
    bool takeError(lua_State* thread) override;
    void pushModuleScope(lua_State* L, const Module& module) override;

    /// Whether or not a frame falls then.
    void wakeExactlyAfter(const Scheduler::Wakeup& wakeup, Ticks delay, bool reportsElapsed);

    // These take a function and its arguments from the top of the stack, and leave their thread there.
    /// Runs it until it first yields. Whatever resumes it later, its end is seen.
    lua_State* start(lua_State* L, int argumentCount, OnEnd onEnd = {});
    /// For a callback that may not yield. The thread's status says how it went, and its stack has the results.
    lua_State* runAtOnce(lua_State* L, int argumentCount);
    /// An `OnEnd` that gives the results or the error to a thread of `receiver`, after `delay`.
    static OnEnd relayTo(Host& receiver, const Scheduler::Wakeup& caller, std::function<Ticks()> delay = {});

    /// Resumes a waiting caller with that many values from the top of the stack, or else raises the topmost there.
    static void answer(lua_State* L, const Scheduler::Wakeup& caller, std::optional<int> resultCount);

    /// Pushes one of this host's own globals.
    void pushGlobal(lua_State* L, const char* global);

    Object& game();
    virtual Object& service(std::string_view className);
    /// As `GetService` does, for the name at index 2.
    int pushService(lua_State* L);
    Object& make(std::string_view className, std::string_view objectName);
    /// This host's copy of an instance, in its place in the tree. Null when the host cannot see it.
    virtual Object* copyOf(const Instance& source);
    /// The same, but not put in the tree if it is new.
    Object& bareCopyOf(const Instance& source);
    virtual std::vector<const Instance*> childrenToCopy(Object& parent);
    [[nodiscard]] virtual bool sees(const Instance& /*source*/) const { return true; }

    /// Puts what Roblox runs in no stated order into this seed's order.
    template<typename T>
    void shuffle(std::vector<T>& items) const
    {
        for (size_t count = items.size(); orderSalt && count > 1; --count)
            std::swap(items[count - 1], items[RandomStream::mix(orderSalt, count) % count]);
    }

    /// Null on a client.
    virtual Server* asServer() { return nullptr; }

    Universe& universe;
    const std::string name;
    /// For GUIDs, and the seeds of this host's other streams.
    RandomStream entropy;
    uint64_t mathRandomState;
    Attachments state;

protected:
    virtual void describeGame(Object& /*dataModel*/) {}

    /// What `os.clock` read when the universe began. Roblox promises nothing of it.
    Ticks clockOffset = 0;

private:
    void pushGlobals(lua_State* L);
    /// The metatable that leads to them.
    void pushScope(lua_State* L);
    uint64_t rankFor(Ticks wanted);

    const Ticks startedAt;
    uint64_t sleeps = 0;
    int scopeRef = LUA_NOREF;
    Object* dataModel = nullptr;
    std::list<Object> objects;
    StringMap<Object*> services;
    std::unordered_map<const Instance*, Object*> copies;
};

/// The error on top of a thread's stack, as the test's report would give it. `L` is the running thread.
Failure describeError(lua_State* L, lua_State* thread);

} // namespace mohs
