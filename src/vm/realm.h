#pragma once

#include "modules/module_cache.h"
#include "vm/scheduler.h"

#include <bit>

namespace mohs
{

/// The Unix time at which simulated time starts: 2026-01-01.
constexpr double kSimulatedEpoch = 1767225600;

/// A simulated machine inside the VM, such as one server, with its own time, modules and globals.
///
/// A thread belongs to the realm of the thread that made it. A realm's globals are also bound to it, so its code stays
/// there whichever thread calls it.
class Realm
{
public:
    /// It must live until the VM is next restored.
    explicit Realm(lua_State* L);
    Realm(const Realm&) = delete;
    Realm& operator=(const Realm&) = delete;
    virtual ~Realm() = default;

    /// The realm that the running C function is bound to, if any.
    static Realm* boundTo(lua_State* L);
    static Realm* ofThread(lua_State* thread);
    /// The first of those two.
    static Realm* of(lua_State* L);

    void adopt(lua_State* thread) const;
    /// Replaces the C function on top of the stack with a copy that is bound to this realm.
    void bind(lua_State* L);

    [[nodiscard]] virtual double clock() const = 0;
    [[nodiscard]] virtual double gameTime() const = 0;
    [[nodiscard]] virtual double unixTime() const = 0;
    virtual void wakeAfter(const Scheduler::Wakeup& wakeup, double seconds, bool reportsElapsed) = 0;

    /// Offered the error on top of a dead thread's stack. Returns whether it will report it.
    virtual bool takeError(lua_State* thread) = 0;

    /// Pushes the metatable that leads from a module's own globals to the realm's, and then the module's `script`.
    virtual void pushModuleScope(lua_State* L, const Module& module) = 0;

    /// From 1.
    const uint32_t id;
    /// None of its threads runs again.
    bool isDead = false;
    /// Signals' handlers wait for the next resumption point, as under Roblox's `SignalBehavior.Deferred`.
    bool defersSignals = false;
    /// Unless zero, it shuffles what Roblox runs in no stated order.
    uint64_t orderSalt = 0;
};

/// Thread data holds the index of the case that answers for the thread, and above it the id of its realm.
struct ThreadData
{
    uint32_t caseIndex = 0;
    uint32_t realmId = 0;

    static ThreadData of(lua_State* thread) { return std::bit_cast<ThreadData>(lua_getthreaddata(thread)); }
    void giveTo(lua_State* thread) const { lua_setthreaddata(thread, std::bit_cast<void*>(*this)); }
};

} // namespace mohs
