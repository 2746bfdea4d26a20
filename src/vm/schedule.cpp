#include "vm/schedule.h"

#include "platform/scoped_value.h"
#include "vm/realm.h"

namespace mohs
{

Schedule::Schedule(Scheduler& scheduler, HeapObject* owner)
    : owner(owner)
    , scheduler(scheduler)
{
}

Ticks Schedule::frameAfter(Ticks delay) const
{
    if (!keepsFrameRate && nextFrame == kNever)
        return time + std::max(delay, frame);
    Ticks phase = keepsFrameRate ? 0 : nextFrame % frame;
    return ((time - phase + std::max<Ticks>(delay, 1) + frame - 1) / frame * frame) + phase;
}

void Schedule::setFrameStep(Ticks step)
{
    frame = step;
    if (std::exchange(nextFrame, kNever) != kNever)
        wantFrames();
}

void Schedule::wantFrames()
{
    if (nextFrame == kNever && frameListeners && !holdsFrames)
        nextFrame = frameAfter(0);
}

void Schedule::add(Ticks due, uint64_t rank, Event event)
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

Schedule::Event Schedule::takeFirst()
{
    std::ranges::pop_heap(heap, std::greater<>());
    freeSlots.push_back(heap.back().slot);
    heap.pop_back();
    return std::exchange(events[freeSlots.back()], {});
}

void Schedule::after(Ticks delay, const Realm* realm, Action action)
{
    add(time + delay, 0, {.realm = realm, .action = std::move(action)});
}

void Schedule::wakeAt(Ticks due, uint64_t rank, const Realm* realm, const Wakeup& wakeup, const Wait& wait)
{
    add(due, rank, {.realm = realm, .wakeup = wakeup, .since = time, .wait = wait});
}

bool Schedule::willRun(lua_State* L, const Event& event)
{
    return !(event.realm && event.realm->isDead) && (event.action || isWaiting(L, event.wakeup.thread));
}

Ticks Schedule::findNext(lua_State* L)
{
    if (isHeartbeatDue)
        return 0;
    // What will not happen takes no time either.
    while (!heap.empty() && heap.front().due < nextFrame && !willRun(L, events[heap.front().slot]))
        takeFirst().wakeup.release(L);
    Ticks due = heap.empty() ? nextFrame : std::min(heap.front().due, nextFrame);
    return due >= kNever ? kNever : std::max<Ticks>(due - time, 0);
}

void Schedule::runFrame(lua_State* L, bool isHeartbeat)
{
    isHeartbeatDue = !isHeartbeat;
    // Long work may have taken the time past several frames.
    if (!isHeartbeat)
        nextFrame = nextFrame == time ? time + frame : frameAfter(0);
    if (!holdsFrames)
        frameListeners->fire(L, toSeconds(frame), isHeartbeat);
    if (isHeartbeat && (holdsFrames || frameListeners->isEmpty()))
        nextFrame = kNever;
}

void Schedule::runNext(lua_State* L)
{
    ScopedValue running(runningDepth, runningDepth + 1);
    if (!isHeartbeatDue && nextFrame <= time)
        runFrame(L, false);
    if (heap.empty() || heap.front().due > time)
    {
        if (isHeartbeatDue)
            runFrame(L, true);
        return;
    }

    Event event = takeFirst();
    if (!willRun(L, event))
        event.wakeup.release(L);
    else if (event.action)
        event.action(L);
    else
    {
        if (event.wait.realm)
            event.wait.realm->endWait(event.wait);
        double elapsed = std::max(toSeconds(time - event.since), event.wait.seconds);
        scheduler.wake(L, event.wakeup, event.wait.reportsElapsed ? &elapsed : nullptr);
    }
}

const lua_State* Schedule::sleeperOf(lua_State* L, const Entry& entry) const
{
    const Event& event = events[entry.slot];
    return entry.due < kNever && willRun(L, event) ? event.wakeup.thread : nullptr;
}

bool Schedule::willWake(lua_State* L, const lua_State* thread) const
{
    return std::ranges::any_of(heap, [&](const Entry& entry) { return sleeperOf(L, entry) == thread; });
}

size_t Schedule::countSleepers(lua_State* L) const
{
    return static_cast<size_t>(std::ranges::count_if(heap, [&](const Entry& entry) { return sleeperOf(L, entry); }));
}

bool Schedule::hasWaitingWork(lua_State* L) const
{
    auto isLive = [&](const Entry& entry) { return willRun(L, events[entry.slot]); };
    return std::ranges::any_of(heap, isLive) || (frameListeners && frameListeners->countWaiting(L) > 0);
}

size_t Schedule::cancelSleepers(lua_State* L)
{
    size_t count = 0;
    auto isCancelled = [&](const Entry& entry)
    {
        if (events[entry.slot].action)
            return false;
        count += cancel(L, std::exchange(events[entry.slot], {}).wakeup) ? 1 : 0;
        freeSlots.push_back(entry.slot);
        return true;
    };
    std::erase_if(heap, isCancelled);
    std::ranges::make_heap(heap, std::greater<>());
    return count;
}

} // namespace mohs
