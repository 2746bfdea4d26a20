#pragma once

#include "vm/stack.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

namespace mohs
{

/// Runs a VM's threads as Roblox does: deferred ones at the next pause, sleepers frame by frame. Nothing really sleeps;
/// `step` moves the clocks to the next wake-up.
///
/// Wake-ups are ordered on a logical clock that ignores short spells of real work, so a slow machine gives the same
/// order as a fast one. The clocks that scripts read are the real ones plus all the time skipped.
class Scheduler
{
public:
    static constexpr double kFrameSeconds = 1.0 / 60;

    /// Called with a thread that died of an error, whose value is on top of its stack, and with the running thread.
    std::function<void(lua_State* thread, lua_State* running)> onError;
    /// Asked between threads, so that an endless chain of them can be stopped.
    std::function<bool()> shouldStop;

    /// While something listens for frames, none is skipped. `onFrame` is called before and after the sleepers wake.
    std::function<bool()> wantsFrames;
    std::function<void(lua_State* L, bool isHeartbeat)> onFrame;

    /// A thread that is kept for later, with the values to resume it with.
    struct Wakeup
    {
        lua_State* thread = nullptr;
        int threadRef = LUA_NOREF;
        KeptValues arguments;
    };

    /// Keeps the thread at `index` and the values above it, until `wake` or `release`.
    static Wakeup hold(lua_State* L, int index);
    static Wakeup holdRunning(lua_State* L);
    static void release(lua_State* L, const Wakeup& wakeup);
    /// False once the thread has been cancelled, or its realm has died.
    static bool isWaiting(lua_State* L, const Wakeup& wakeup);
    void wake(lua_State* L, const Wakeup& wakeup, const double* elapsed) const;

    /// Resumes `thread` at once with the `argumentCount` values on top of its stack.
    void resume(lua_State* running, lua_State* thread, int argumentCount) const;
    /// Raises the value on top of the thread's stack where it waits.
    void raiseIn(lua_State* running, lua_State* thread) const;

    // These take a thread at `index` of the running thread's stack, and pass it the values above that.
    void defer(lua_State* L, int index);
    void delay(lua_State* L, int index, double seconds);
    /// Parks the running thread, which must then yield. It is resumed with the time that passed.
    void sleep(lua_State* L, double seconds);

    void runDeferred(lua_State* L);
    void dropDeferred(lua_State* L);
    /// Moves on to the next frame in which something wakes, and runs it. Returns false when nothing ever will.
    bool step(lua_State* L);

    /// Real time spent before this call does not count as the present thread's work.
    void markRealTime(double now) { realMark = ignoresRealTime ? 0 : now; }
    /// The real clock, or zero.
    [[nodiscard]] double realSeconds() const;
    /// Set for the run of a seed, where nothing may depend on how fast the machine is.
    bool ignoresRealTime = false;

    /// Ends every waiting thread and returns how many there were.
    size_t cancelAll(lua_State* L);

    /// How far the scripts' clocks are ahead of the real ones.
    [[nodiscard]] double skippedSeconds() const { return skipped; }
    /// Returns to time zero. Nothing may be waiting.
    void reset();

private:
    struct Timer
    {
        double due;
        uint64_t order;
        double seconds;
        /// What `os.clock` must have reached by the wake-up.
        double clockDue;
        bool reportsElapsed;
        Wakeup wakeup;

        bool operator>(const Timer& other) const { return due != other.due ? due > other.due : order > other.order; }
    };

    void settle(lua_State* running, lua_State* thread, int status) const;
    void addTimer(const Wakeup& wakeup, double seconds, bool reportsElapsed);
    Timer takeTimer();
    double catchUp();

    std::deque<Wakeup> deferred;
    /// A min-heap.
    std::vector<Timer> timers;
    uint64_t nextOrder = 0;
    double logical = 0;
    double skipped = 0;
    double realMark = 0;
};

} // namespace mohs
