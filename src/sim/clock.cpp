#include "sim/clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mohs
{

Ticks toTicks(double seconds)
{
    return seconds > 0 ? std::llround(std::min(seconds, toSeconds(kNever)) * kSecond) : 0;
}

Clock::Clock(Scheduler& scheduler)
    : scheduler(scheduler)
{
}

Ticks Clock::frameAfter(Ticks delay) const
{
    return (time + std::max<Ticks>(delay, 1) + frame - 1) / frame * frame;
}

void Clock::setFrameStep(Ticks step)
{
    frame = step;
    nextFrame = nextFrame == kNever ? kNever : frameAfter(0);
}

void Clock::wantFrames()
{
    nextFrame = nextFrame == kNever ? frameAfter(0) : nextFrame;
}

void Clock::add(Ticks due, uint64_t rank, Event event)
{
    if (freeSlots.empty())
    {
        freeSlots.push_back(events.size());
        events.emplace_back();
    }
    events[freeSlots.back()] = std::move(event);
    heap.push_back({due, rank, nextOrder++, freeSlots.back()});
    freeSlots.pop_back();
    std::ranges::push_heap(heap, std::greater<>());
}

void Clock::after(Ticks delay, const Realm* owner, Action action)
{
    add(time + delay, 0, {.owner = owner, .action = std::move(action)});
}

void Clock::wakeAt(Ticks due, uint64_t rank, const Realm& owner, const Scheduler::Wakeup& wakeup, bool reportsElapsed)
{
    add(due, rank, {.owner = &owner, .wakeup = wakeup, .since = reportsElapsed ? std::optional(time) : std::nullopt});
}

bool Clock::step(lua_State* L, Ticks limit)
{
    Ticks due = heap.empty() ? kNever : heap.front().due;
    limit = std::min(limit, kNever - 1);
    if (!isHeartbeatDue && nextFrame <= std::min(due, limit))
    {
        time = nextFrame;
        nextFrame += frame;
        isHeartbeatDue = true;
        onFrame(L, false);
        due = heap.empty() ? kNever : heap.front().due;
    }
    if (isHeartbeatDue && due > time)
    {
        isHeartbeatDue = false;
        if (!onFrame(L, true))
            nextFrame = kNever;
        return true;
    }
    if (due > limit)
        return false;
    runNext(L);
    return true;
}

void Clock::runNext(lua_State* L)
{
    std::ranges::pop_heap(heap, std::greater<>());
    Entry entry = heap.back();
    heap.pop_back();
    Event event = std::exchange(events[entry.slot], {});
    freeSlots.push_back(entry.slot);

    // What will not happen takes no time either.
    if ((event.owner && event.owner->isDead) || (!event.action && !Scheduler::isWaiting(L, event.wakeup)))
    {
        Scheduler::release(L, event.wakeup);
        return;
    }
    time = entry.due;
    double elapsed = toSeconds(time - event.since.value_or(0));
    if (event.action)
        event.action(L);
    else
        scheduler.wake(L, event.wakeup, event.since ? &elapsed : nullptr);
}

const lua_State* Clock::sleeperOf(lua_State* L, const Entry& entry) const
{
    const Event& event = events[entry.slot];
    bool wakes = !event.action && entry.due < kNever && !event.owner->isDead && Scheduler::isWaiting(L, event.wakeup);
    return wakes ? event.wakeup.thread : nullptr;
}

bool Clock::willWake(lua_State* L, const lua_State* thread) const
{
    return std::ranges::any_of(heap, [&](const Entry& entry) { return sleeperOf(L, entry) == thread; });
}

size_t Clock::countSleepers(lua_State* L) const
{
    return static_cast<size_t>(std::ranges::count_if(heap, [&](const Entry& entry) { return sleeperOf(L, entry); }));
}

} // namespace mohs
