#pragma once

#include "vm/schedule.h"

#include <span>

namespace mohs
{

/// The one clock of a VM. Nothing really sleeps: when every thread waits, it jumps to whatever is due first, in the
/// spec's own schedule or in a universe's, and moves them all by the same ticks.
///
/// The spec's clocks also show real time. Wake-ups ignore short spells of real work, so that a slow machine gives the
/// same order as a fast one.
class Clock
{
public:
    /// Without `followsRealTime`, nothing depends on how fast the machine is.
    Clock(Scheduler& scheduler, bool followsRealTime);

    enum class Ending : uint8_t
    {
        Reached,
        /// Nothing more is due.
        Idle,
        /// `watched` has not run for longer than a universe's patience, and no timer will wake it.
        Stalled,
    };

    struct Goal
    {
        /// The one universe to move with the spec. Without it, all that the running test has used move.
        Schedule* universe = nullptr;
        Ticks duration = kNever;
        /// Asked after each step.
        std::function<bool()> isReached;
        /// The thread that must run for the goal to be reached.
        lua_State* watched = nullptr;
    };

    /// When it ends as `Idle`, a `duration` has passed in full.
    Ending run(lua_State* L, const Goal& goal);

    /// The spec's schedule.
    [[nodiscard]] Schedule& home() const { return *homeSchedule; }
    /// Null goes back to the spec's own.
    void setHome(Schedule* schedule);

    /// The running test uses this universe, so it moves while the test waits.
    void use(Schedule& schedule)
    {
        if (&schedule != lastUsed && &schedule != homeSchedule)
            addToUsed(schedule);
    }
    [[nodiscard]] Schedule* lastUsedUniverse() const { return lastUsed; }
    void forget(const Schedule& schedule);
    /// No universe is in use.
    void startTest();
    /// A universe in use stays alive while something is due in it.
    void markRoots(Heap& heap) const;

    /// Real time spent before `now` does not count as the present thread's work.
    void markRealTime(double now) { realMark = now; }
    /// Moves the spec's schedule on by any long spell of real work.
    void catchUp();
    /// What to add to a reading of this schedule: real time that it has not counted.
    [[nodiscard]] double realLead(const Schedule& schedule) const;
    void extendRealLead(double seconds) { countedSeconds -= seconds; }

    const bool followsRealTime;
    /// A script can see whether garbage has been collected, so skipped time must collect it.
    bool collectsGarbage = false;

private:
    void addToUsed(Schedule& schedule);
    bool step(lua_State* L, std::span<Schedule* const> universes, Ticks most);
    void pass(lua_State* L, std::span<Schedule* const> universes, Ticks duration);
    void collectGarbage(lua_State* L);
    [[nodiscard]] bool mayStall(lua_State* L, const Goal& goal, Ticks waited) const;

    Scheduler& scheduler;
    Schedule ownSchedule;
    Schedule* homeSchedule = &ownSchedule;
    std::vector<Schedule*> used;
    Schedule* lastUsed = nullptr;
    /// All the time that has been skipped.
    Ticks skipped = 0;

    double realMark;
    /// The real clock at the start, and the long spells since then.
    double countedSeconds;

    Ticks nextCollection = 0;
    unsigned collectionsInTest = 0;
    size_t collectedBytes = 0;
};

} // namespace mohs
