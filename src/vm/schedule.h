#pragma once

#include "vm/scheduler.h"
#include "vm/ticks.h"

#include <array>
#include <memory>
#include <optional>

namespace mohs
{

class Realm;

/// What listens for the frames of a schedule.
class FrameListeners
{
public:
    virtual ~FrameListeners() = default;

    /// A frame has two halves: before all else that is due then, and the heartbeat after it.
    virtual void fire(lua_State* L, double seconds, bool isHeartbeat) = 0;
    [[nodiscard]] virtual bool isEmpty() const = 0;
    /// The threads that wait for a frame. It is safe during a collection.
    [[nodiscard]] virtual size_t countWaiting(lua_State* L) const = 0;
    virtual void disconnectAll(lua_State* L) = 0;
};

/// A wait as a script asked for it.
struct Wait
{
    /// Whose clocks must have moved by `seconds` when it ends. Null when none must.
    Realm* realm = nullptr;
    double seconds = 0;
    std::array<double, 3> readingsAtEnd{};
    /// The thread is told how long it slept, in place of any arguments.
    bool reportsElapsed = false;
};

/// What is due in one world: the spec's own, or a universe. The `Clock` moves it.
class Schedule
{
public:
    using Action = std::function<void(lua_State* L)>;

    /// `owner` is the universe, if it is one's.
    Schedule(Scheduler& scheduler, HeapObject* owner);

    [[nodiscard]] Ticks now() const { return time; }
    /// When a thread that sleeps for `delay` wakes: at a frame, and never at the present one.
    [[nodiscard]] Ticks frameAfter(Ticks delay) const;
    [[nodiscard]] Ticks frameStep() const { return frame; }
    void setFrameStep(Ticks step);

    /// Actions that are due together run in the order of these calls. None runs once its `realm` is dead.
    void after(Ticks delay, const Realm* realm, Action action);
    /// Threads that are due together wake by rising `rank`. None wakes once its `realm`, if it has one, is dead.
    void wakeAt(Ticks due, uint64_t rank, const Realm* realm, const Wakeup& wakeup, const Wait& wait);

    /// Frames are skipped until this is called, and again once nothing listens or they are held.
    void wantFrames();

    /// How long until the next thing is due, or `kNever`.
    [[nodiscard]] Ticks timeToNext(lua_State* L)
    {
        bool isEmpty = heap.empty() && nextFrame == kNever && !isHeartbeatDue;
        return isEmpty ? kNever : findNext(L);
    }
    void pass(Ticks duration) { time += duration; }
    /// `timeToNext` must be zero.
    void runNext(lua_State* L);
    /// Whether the code that is running now was started by `runNext`.
    [[nodiscard]] bool isRunning() const { return runningDepth > 0; }

    [[nodiscard]] bool hasEvents() const { return !heap.empty() || nextFrame != kNever; }
    [[nodiscard]] bool willWake(lua_State* L, const lua_State* thread) const;
    /// Whether a thread waits for time, a frame or a service. Mere listeners for frames do not count.
    [[nodiscard]] bool hasWaitingWork(lua_State* L) const;
    [[nodiscard]] size_t countSleepers(lua_State* L) const;
    /// Ends every sleeper, and returns how many there were.
    size_t cancelSleepers(lua_State* L);

    HeapObject* const owner;
    /// Frames fall on whole multiples of the step, as on a server. Otherwise, while nothing listens for frames, a
    /// sleeper wakes just when it asked to.
    bool keepsFrameRate = true;
    /// Fake timers fire the frames for now.
    bool holdsFrames = false;
    /// How long other threads may go on while the one that the test waits for has no timer and does not run.
    Ticks patience = 6 * kHour;
    std::unique_ptr<FrameListeners> frameListeners;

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
        const Realm* realm = nullptr;
        Action action;
        Wakeup wakeup;
        Ticks since = 0;
        Wait wait;
    };

    void add(Ticks due, uint64_t rank, Event event);
    Event takeFirst();
    [[nodiscard]] static bool willRun(lua_State* L, const Event& event);
    Ticks findNext(lua_State* L);
    void runFrame(lua_State* L, bool isHeartbeat);
    [[nodiscard]] const lua_State* sleeperOf(lua_State* L, const Entry& entry) const;

    Scheduler& scheduler;
    Ticks time = 0;
    Ticks frame = kSecond / 60;
    Ticks nextFrame = kNever;
    bool isHeartbeatDue = false;
    int runningDepth = 0;
    /// A min-heap. Its entries are small, and point into `events`.
    std::vector<Entry> heap;
    std::vector<Event> events;
    std::vector<size_t> freeSlots;
    uint64_t nextOrder = 0;
};

} // namespace mohs
