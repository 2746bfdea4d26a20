#pragma once

#include "vm/realm.h"

namespace mohs
{

/// Whole ticks, so that sums are exact. Milliseconds and the usual frame rates all divide a second of them.
using Ticks = int64_t;
constexpr Ticks kSecond = 3600000;
constexpr Ticks kMillisecond = kSecond / 1000;
constexpr Ticks kMinute = 60 * kSecond;
constexpr Ticks kHour = 60 * kMinute;
/// Some 3,000 years. Nothing that is due then ever runs, and sums of a few do not overflow.
constexpr Ticks kNever = 100000000000 * kSecond;

constexpr double kShortestFrameSeconds = 0.001;
constexpr double kLongestFrameSeconds = 3600;

/// From 0 to `kNever`.
Ticks toTicks(double seconds);

inline double toSeconds(Ticks ticks)
{
    return static_cast<double>(ticks) / kSecond;
}

/// A universe's virtual time, and what is due in it. Threads are woken through the VM's scheduler.
class Clock
{
public:
    using Action = std::function<void(lua_State* L)>;

    explicit Clock(Scheduler& scheduler);

    [[nodiscard]] Ticks now() const { return time; }
    /// The first frame that is at least `delay` away, and is not the present one.
    [[nodiscard]] Ticks frameAfter(Ticks delay) const;
    [[nodiscard]] Ticks frameStep() const { return frame; }
    void setFrameStep(Ticks step);

    /// Actions that are due together run in the order of these calls. None runs once its `owner` is dead.
    void after(Ticks delay, const Realm* owner, Action action);
    /// Threads that are due together wake by rising `rank`.
    void wakeAt(Ticks due, uint64_t rank, const Realm& owner, const Scheduler::Wakeup& wakeup, bool reportsElapsed);

    /// Frames are skipped until this is called, and again once `onFrame` has returned false for a heartbeat.
    void wantFrames();
    /// Called before and after all else that is due at a frame. Returns whether anything still listens.
    std::function<bool(lua_State* L, bool isHeartbeat)> onFrame;

    /// Runs the next thing that is due by `limit`. Returns false when there is none.
    bool step(lua_State* L, Ticks limit);
    /// Nothing may be due before then.
    void skipTo(Ticks moment) { time = std::max(time, moment); }

    [[nodiscard]] bool willWake(lua_State* L, const lua_State* thread) const;
    [[nodiscard]] size_t countSleepers(lua_State* L) const;

private:
    struct Entry
    {
        Ticks due;
        uint64_t rank;
        uint64_t order;
        size_t slot;

        auto operator<=>(const Entry& other) const = default;
    };

    struct Event
    {
        const Realm* owner = nullptr;
        Action action;
        Scheduler::Wakeup wakeup;
        /// Set when the thread is told how long it slept.
        std::optional<Ticks> since;
    };

    void add(Ticks due, uint64_t rank, Event event);
    void runNext(lua_State* L);
    [[nodiscard]] const lua_State* sleeperOf(lua_State* L, const Entry& entry) const;

    Scheduler& scheduler;
    Ticks time = 0;
    Ticks frame = kSecond / 60;
    Ticks nextFrame = kNever;
    bool isHeartbeatDue = false;
    /// A min-heap. Its entries are small, and point into `events`.
    std::vector<Entry> heap;
    std::vector<Event> events;
    std::vector<size_t> freeSlots;
    uint64_t nextOrder = 0;
};

} // namespace mohs
