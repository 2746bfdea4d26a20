#include "vm/clock.h"

#include "platform/scoped_value.h"
#include "platform/system.h"

#include <lualib.h>

namespace mohs
{

namespace
{

/// Work that takes less than this between two waits does not move the schedule.
constexpr double kNoticeableSeconds = 0.1;
/// A long wait in which little happens is no stall, only a long timer on another thread.
constexpr size_t kFewestStalledSteps = 100000;

// Garbage is collected after each skipped second. That costs real time, so a test that skips many gets ever fewer
// collections, and a file only so many bytes of them.
constexpr unsigned kCollectionsEachSecond = 16;
constexpr unsigned kMostDoublings = 20;
constexpr size_t kMostCollectedBytes = size_t{256} << 20;

struct Watch
{
    lua_State* thread = nullptr;
    bool hasRun = false;
};

thread_local Watch* currentWatch = nullptr;

void noteResume(lua_State* thread)
{
    currentWatch->hasRun |= thread == currentWatch->thread;
}

} // namespace

Clock::Clock(Scheduler& scheduler, bool followsRealTime)
    : followsRealTime(followsRealTime)
    , scheduler(scheduler)
    , ownSchedule(scheduler, nullptr)
    , realMark(followsRealTime ? monotonicSeconds() : 0)
    , countedSeconds(realMark)
{
    ownSchedule.keepsFrameRate = false;
    startTest();
}

void Clock::setHome(Schedule* schedule)
{
    homeSchedule = schedule ? schedule : &ownSchedule;
    homeSchedule->keepsFrameRate = false;
    forget(*homeSchedule);
}

void Clock::addToUsed(Schedule& schedule)
{
    if (std::ranges::find(used, &schedule) == used.end())
        used.push_back(&schedule);
    lastUsed = &schedule;
}

void Clock::forget(const Schedule& schedule)
{
    std::erase(used, &schedule);
    if (lastUsed == &schedule)
        lastUsed = nullptr;
}

void Clock::startTest()
{
    used.clear();
    lastUsed = nullptr;
    nextCollection = skipped + kSecond;
    collectionsInTest = 0;
}

void Clock::markRoots(Heap& heap) const
{
    heap.mark(homeSchedule->owner);
    for (const Schedule* schedule : used)
        if (schedule->hasEvents() || schedule->isRunning())
            heap.mark(schedule->owner);
}

void Clock::catchUp()
{
    if (double worked = followsRealTime ? monotonicSeconds() - realMark : 0; worked > kNoticeableSeconds)
    {
        Ticks ticks = toTicks(worked);
        homeSchedule->pass(ticks);
        countedSeconds += toSeconds(ticks);
        realMark += worked;
    }
}

double Clock::realLead(const Schedule& schedule) const
{
    return followsRealTime && &schedule == homeSchedule ? monotonicSeconds() - countedSeconds : 0;
}

void Clock::collectGarbage(lua_State* L)
{
    unsigned doublings =
        std::min(std::max(++collectionsInTest, kCollectionsEachSecond) - kCollectionsEachSecond, kMostDoublings);
    nextCollection = skipped + (kSecond << doublings);
    if (!collectsGarbage || collectedBytes > kMostCollectedBytes)
        return;
    lua_gc(L, LUA_GCCOLLECT, 0);
    collectedBytes += lua_totalbytes(L, -1);
    if (followsRealTime)
        realMark = monotonicSeconds();
}

void Clock::pass(lua_State* L, std::span<Schedule* const> universes, Ticks duration)
{
    for (Schedule* universe : universes)
        universe->pass(duration);
    homeSchedule->pass(duration);
    skipped += duration;
    if (skipped >= nextCollection)
        collectGarbage(L);
}

/// Runs the next thing that is due within `most`. Returns false when there is none.
bool Clock::step(lua_State* L, std::span<Schedule* const> universes, Ticks most)
{
    Schedule* next = homeSchedule;
    Ticks soonest = homeSchedule->timeToNext(L);
    if (soonest != kNever && soonest > 0 && followsRealTime)
    {
        catchUp();
        realMark = monotonicSeconds();
        soonest = homeSchedule->timeToNext(L);
    }
    // At one moment the spec goes last, so that it sees what the universes have done.
    for (auto universe = universes.rbegin(); universe != universes.rend(); ++universe)
    {
        if (Ticks wait = (*universe)->timeToNext(L); wait <= soonest)
        {
            soonest = wait;
            next = *universe;
        }
    }
    if (soonest == kNever || soonest > most)
        return false;

    if (soonest > 0)
        pass(L, universes, soonest);
    next->runNext(L);
    return true;
}

bool Clock::mayStall(lua_State* L, const Goal& goal, Ticks waited) const
{
    // While the spec has timers of its own, only the test's timeout ends its wait.
    const Schedule* universe = goal.universe ? goal.universe : lastUsed;
    if (!universe || waited <= universe->patience || (!goal.universe && homeSchedule->hasEvents()))
        return false;
    auto wakes = [&](const Schedule* schedule) { return schedule->willWake(L, goal.watched); };
    return !wakes(universe) && !wakes(homeSchedule) && std::ranges::none_of(used, wakes);
}

Clock::Ending Clock::run(lua_State* L, const Goal& goal)
{
    Watch watch{goal.watched};
    ScopedValue watching(currentWatch, &watch);
    ScopedValue callback(lua_callbacks(L)->preresume, goal.watched ? noteResume : nullptr);
    std::span<Schedule* const> driven(&goal.universe, goal.universe == homeSchedule ? 0 : 1);
    Ticks startedAt = goal.universe ? goal.universe->now() : 0;

    int top = lua_gettop(L);
    lua_rawcheckstack(L, 2 * LUA_MINSTACK);
    Ticks ranAt = skipped;
    size_t stepsSinceRun = 0;
    for (;; lua_settop(L, top))
    {
        if (scheduler.hasDeferred())
            scheduler.runDeferred(L);
        if (goal.isReached())
            return Ending::Reached;

        if (std::exchange(watch.hasRun, false))
        {
            ranAt = skipped;
            stepsSinceRun = 0;
        }
        else if (goal.watched && ++stepsSinceRun % kFewestStalledSteps == 0 && mayStall(L, goal, skipped - ranAt))
            return Ending::Stalled;

        Ticks left = goal.duration == kNever ? kNever : startedAt + goal.duration - goal.universe->now();
        if (step(L, goal.universe ? driven : used, left))
            continue;
        if (left > 0 && left != kNever)
            pass(L, driven, left);
        return Ending::Idle;
    }
}

} // namespace mohs
