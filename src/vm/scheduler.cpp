#include "vm/scheduler.h"

#include "platform/system.h"
#include "vm/realm.h"

#include <algorithm>
#include <cmath>

namespace mohs
{

namespace
{

/// Work that takes less than this between two frames does not move the logical clock.
constexpr double kNoticeableSeconds = 0.1;
/// Sums of sixtieths fall just short of the times that they should equal.
constexpr double kRounding = 1e-9;

bool isInDeadRealm(lua_State* thread)
{
    const Realm* realm = Realm::ofThread(thread);
    return realm && realm->isDead;
}

} // namespace

void Scheduler::resume(lua_State* running, lua_State* thread, int argumentCount) const
{
    if (!isInDeadRealm(thread))
        settle(running, thread, lua_resume(thread, running, argumentCount));
}

void Scheduler::raiseIn(lua_State* running, lua_State* thread) const
{
    settle(running, thread, lua_resumeerror(thread, running));
}

void Scheduler::settle(lua_State* running, lua_State* thread, int status) const
{
    if (status == LUA_OK || status == LUA_YIELD)
        lua_settop(thread, 0);
    else
        onError(thread, running);
}

Scheduler::Wakeup Scheduler::hold(lua_State* L, int index)
{
    return {lua_tothread(L, index), lua_ref(L, index), KeptValues::from(L, index + 1)};
}

Scheduler::Wakeup Scheduler::holdRunning(lua_State* L)
{
    lua_pushthread(L);
    Wakeup wakeup = hold(L, lua_gettop(L));
    lua_pop(L, 1);
    return wakeup;
}

void Scheduler::release(lua_State* L, const Wakeup& wakeup)
{
    lua_unref(L, wakeup.threadRef);
    wakeup.arguments.release(L);
}

bool Scheduler::isWaiting(lua_State* L, const Wakeup& wakeup)
{
    return lua_costatus(L, wakeup.thread) == LUA_COSUS && !isInDeadRealm(wakeup.thread);
}

void Scheduler::wake(lua_State* L, const Wakeup& wakeup, const double* elapsed) const
{
    if (isWaiting(L, wakeup))
    {
        wakeup.arguments.push(L);
        lua_rawcheckstack(wakeup.thread, wakeup.arguments.count + 1);
        lua_xmove(L, wakeup.thread, wakeup.arguments.count);
        if (elapsed)
            lua_pushnumber(wakeup.thread, *elapsed);
        resume(L, wakeup.thread, elapsed ? 1 : wakeup.arguments.count);
    }
    release(L, wakeup);
}

void Scheduler::defer(lua_State* L, int index)
{
    deferred.push_back(hold(L, index));
}

void Scheduler::delay(lua_State* L, int index, double seconds)
{
    addTimer(hold(L, index), seconds, false);
}

void Scheduler::sleep(lua_State* L, double seconds)
{
    addTimer(holdRunning(L), seconds, true);
}

double Scheduler::realSeconds() const
{
    return ignoresRealTime ? 0 : monotonicSeconds();
}

double Scheduler::catchUp()
{
    double now = realSeconds();
    if (now - realMark > kNoticeableSeconds)
    {
        logical += now - realMark;
        realMark = now;
    }
    return now;
}

void Scheduler::addTimer(const Wakeup& wakeup, double seconds, bool reportsElapsed)
{
    seconds = seconds > 0 ? seconds : 0;
    double now = catchUp();
    timers.push_back({logical + seconds, nextOrder++, seconds, now + skipped + seconds, reportsElapsed, wakeup});
    std::ranges::push_heap(timers, std::greater<>());
}

Scheduler::Timer Scheduler::takeTimer()
{
    std::ranges::pop_heap(timers, std::greater<>());
    Timer timer = timers.back();
    timers.pop_back();
    return timer;
}

void Scheduler::runDeferred(lua_State* L)
{
    while (!deferred.empty() && !shouldStop())
    {
        Wakeup wakeup = deferred.front();
        deferred.pop_front();
        wake(L, wakeup, nullptr);
    }
}

void Scheduler::dropDeferred(lua_State* L)
{
    for (const Wakeup& wakeup : deferred)
        release(L, wakeup);
    deferred.clear();
}

bool Scheduler::step(lua_State* L)
{
    while (!timers.empty() && !isWaiting(L, timers.front().wakeup))
        release(L, takeTimer().wakeup);
    bool hasFrames = wantsFrames();
    if (!hasFrames && (timers.empty() || std::isinf(timers.front().due)))
        return false;

    realMark = catchUp();
    double frame = std::max(logical + kFrameSeconds, hasFrames ? 0 : timers.front().due);
    skipped += frame - logical;
    logical = frame;

    // A timer set during this frame waits for the next, however short it is.
    double now = realMark;
    uint64_t firstNew = nextOrder;
    if (hasFrames)
        onFrame(L, false);
    std::vector<Timer> setMeanwhile;
    while (!timers.empty() && timers.front().due <= frame + kRounding && !shouldStop())
    {
        Timer timer = takeTimer();
        if (timer.order >= firstNew)
        {
            setMeanwhile.push_back(timer);
            continue;
        }
        skipped = std::max(skipped, timer.clockDue - now);
        double elapsed = timer.seconds + std::max(frame - timer.due, 0.0);
        wake(L, timer.wakeup, timer.reportsElapsed ? &elapsed : nullptr);
        runDeferred(L);
    }
    for (const Timer& timer : setMeanwhile)
    {
        timers.push_back(timer);
        std::ranges::push_heap(timers, std::greater<>());
    }
    if (wantsFrames() && !shouldStop())
        onFrame(L, true);
    return true;
}

size_t Scheduler::cancelAll(lua_State* L)
{
    for (const Timer& timer : timers)
        deferred.push_back(timer.wakeup);
    timers.clear();

    size_t count = 0;
    for (const Wakeup& wakeup : deferred)
    {
        if (isWaiting(L, wakeup))
        {
            lua_resetthread(wakeup.thread);
            ++count;
        }
    }
    dropDeferred(L);
    return count;
}

void Scheduler::reset()
{
    nextOrder = 0;
    logical = 0;
    skipped = 0;
}

} // namespace mohs
