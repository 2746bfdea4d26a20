#include "vm/guard.h"

#include "platform/system.h"
#include "vm/arena.h"
#include "vm/stack.h"

#include <utility>

namespace mohs
{

Guard::Guard(Arena& arena, Scheduler& scheduler, Clock& clock, size_t memoryMb)
    : arena(arena)
    , scheduler(scheduler)
    , clock(clock)
    , memoryMb(memoryMb)
{
    scheduler.shouldStop = [this] { return isStopping(); };
}

void Guard::setBudget(double milliseconds)
{
    double now = monotonicSeconds();
    budgetMs = milliseconds;
    deadline = now + (milliseconds / 1000);
    clock.markRealTime(now);
}

bool Guard::isStopping()
{
    if (stop != Stop::None || !awaited)
        return stop != Stop::None;

    if (wasInterrupted())
        stop = Stop::Interrupt;
    else if (arena.wasExceeded)
        stop = Stop::Memory;
    else if (monotonicSeconds() > deadline)
        stop = Stop::Timeout;
    return stop != Stop::None;
}

bool Guard::mustUnwind(lua_State* L)
{
    if (!isStopping())
        return false;
    if (stoppedAt.empty())
        stoppedAt = traceOf(L);
    return true;
}

int Guard::drive(lua_State* L)
{
    Guard& self = *static_cast<Guard*>(lua_tolightuserdata(L, 1));
    self.arena.isLimited = true;
    self.scheduler.resume(L, self.awaited, self.awaitedArguments);
    self.scheduler.runDeferred(L);
    if (lua_costatus(L, self.awaited) != LUA_COSUS)
        return 0;

    auto hasEnded = [&] { return lua_costatus(L, self.awaited) != LUA_COSUS || self.isStoppingSoon(); };
    Clock::Ending ending = self.clock.run(L, {.isReached = hasEnded, .watched = self.awaited});
    if (ending != Clock::Ending::Reached && !self.isStopping())
        self.stop = Stop::NeverWakes;
    return 0;
}

std::optional<Guard::Ending> Guard::await(lua_State* L, lua_State* thread, int argumentCount)
{
    awaited = thread;
    awaitedArguments = argumentCount;
    // Protected, since the scheduler's own allocations can meet the memory limit too.
    int status = lua_cpcall(L, drive, this);
    bool stopped = isStopping();
    arena.isLimited = false;
    awaited = nullptr;
    if (status == LUA_OK && !stopped)
        return std::nullopt;

    Failure failure{.message = stopped ? explain() : optionalText(L, -1).value_or("the scheduler failed")};
    failure.isTimeout = stop == Stop::Timeout;
    failure.trace = stoppedAt.empty() ? traceOf(thread) : stoppedAt;
    lua_resetthread(thread);
    scheduler.cancelDeferred(L);
    if (arena.wasExceeded)
    {
        // Or the universes that filled the memory would stay.
        clock.startTest();
        lua_gc(L, LUA_GCCOLLECT, 0);
    }
    arena.wasExceeded = false;
    stoppedAt.clear();
    return Ending{std::exchange(stop, Stop::None), std::move(failure)};
}

std::string Guard::explain() const
{
    switch (stop)
    {
    case Stop::Timeout:
        return timeoutMessage(budgetMs);
    case Stop::Memory:
        return format(
            "out of memory: the VM passed its limit of {} MB; if it needs more, raise settings.memory_mb", memoryMb
        );
    case Stop::NeverWakes:
        return "the test waits, and nothing is left that could wake it";
    default:
        return "interrupted";
    }
}

} // namespace mohs
