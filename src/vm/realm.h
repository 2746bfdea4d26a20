#pragma once

#include "vm/module_slot.h"
#include "vm/schedule.h"

#include <unordered_map>

namespace mohs
{

class Runtime;
class World;

/// The clocks that scripts read.
enum class TimeKind : uint8_t
{
    /// `os.clock`.
    Clock,
    /// `time`.
    Game,
    /// `tick`, `os.time` and `DateTime.now`.
    Unix,
};

/// A place where scripts run, with its own clocks, modules and globals: the spec's, or a simulated server or client.
///
/// A thread belongs to the realm of the thread that made it. A simulated realm's globals are also bound to it, so its
/// code stays there whichever thread calls it.
class Realm
{
public:
    /// It is simulated if the schedule has an owner, and then lives as long as that.
    Realm(Runtime& runtime, Schedule& schedule);
    Realm(const Realm&) = delete;
    Realm& operator=(const Realm&) = delete;
    virtual ~Realm() = default;

    /// Once for each VM.
    static void install(lua_State* L);

    /// The realm that the running C function is bound to, if any.
    static Realm* boundTo(lua_State* L);
    static Realm& ofThread(lua_State* thread);
    /// The first of those two.
    static Realm& of(lua_State* L);

    [[nodiscard]] bool isSimulated() const { return owner != nullptr; }
    /// Whether the spec runs here.
    [[nodiscard]] bool isHome() const;

    /// `data` for a thread of this realm. One that is here already stays with its script.
    [[nodiscard]] ThreadData adopted(ThreadData data) const;
    void adopt(lua_State* thread) const { adopted(ThreadData::of(thread)).giveTo(thread); }
    /// Makes the thread the first of a script's run, and returns the run's id.
    uint32_t beginRun(lua_State* thread);
    /// None of the threads and handlers that the run has made is resumed again.
    void stopRun(uint32_t run);
    /// Replaces the C function on top of the stack with a copy that is bound to this realm.
    void bind(lua_State* L);

    /// In seconds. In the spec's realm, fake timers take over while they are on, here and in the next two.
    [[nodiscard]] double time(lua_State* L, TimeKind kind) const;
    /// Parks the running thread until a frame, and the caller must then yield.
    void sleep(lua_State* L, double seconds);
    /// Wakes the thread at `index` at a frame, with the values above it.
    void delay(lua_State* L, int index, double seconds);
    /// Whether or not a frame falls then. The thread must be held for `owner`.
    void wakeExactlyAfter(const Wakeup& wakeup, Ticks delay, bool reportsElapsed);
    /// Makes the clocks show that the wait has passed, which rounding alone might hide.
    void endWait(const Wait& wait);

    /// Offered the error on top of a dead thread's stack. Returns whether it will report it.
    virtual bool takeError(lua_State* /*thread*/) { return false; }
    /// Pushes the metatable that leads from a module's own globals to the realm's.
    virtual void pushScope(lua_State* L);

    Runtime& runtime;
    Schedule& schedule;
    /// What holds the realm's Luau values. Null for the spec's own.
    HeapObject* const owner;
    const uint32_t id;
    /// Its instances, once it has any. Only `src/roblox` knows the type.
    World* world = nullptr;
    std::unordered_map<const Module*, ModuleSlot> modules;

    /// None of its threads runs again.
    bool isDead = false;
    /// Signals' handlers wait for the next resumption point, as under Roblox's `SignalBehavior.Deferred`.
    bool defersSignals = false;
    /// Unless zero, it shuffles what Roblox runs in no stated order.
    uint64_t orderSalt = 0;

protected:
    /// Among threads that wake together, lower ranks go first.
    virtual uint64_t rankFor(Ticks wanted) { return static_cast<uint64_t>(wanted); }

    /// By `TimeKind`: what each clock read when the schedule was at zero.
    std::array<Ticks, 3> origins{};

private:
    [[nodiscard]] double reading(size_t kind, double realLead) const;
    void wakeAt(Ticks due, Ticks delay, const Wakeup& wakeup, double seconds, bool reportsElapsed);
    void wakeAtFrame(const Wakeup& wakeup, double seconds, bool reportsElapsed);

    /// By `TimeKind`: the least that each may read.
    std::array<double, 3> floors{};
    /// The last upvalue of its bound functions.
    Ref binding;
};

} // namespace mohs
