#include "sim/library.h"

#include "sim/record.h"
#include "vm/globals.h"

namespace mohs
{

namespace
{

using Ending = Universe::Ending;

const Record::Type& clockType();

Universe& self(lua_State* L)
{
    return Record::selfOf<Universe>(L, clockType());
}

Ticks checkDuration(lua_State* L, int index)
{
    double seconds = luaL_checknumber(L, index);
    if (!(seconds >= 0))
        raise(L, format("a time must be 0 seconds or more, not {}", seconds));
    return toTicks(seconds);
}

int sleepFor(lua_State* L, Universe& universe, Ticks delay, bool reportsElapsed)
{
    if (lua_isyieldable(L))
        universe.director.wakeExactlyAfter(Wakeup::holdRunning(L, &universe), delay, reportsElapsed);
    return lua_yield(L, 0);
}

int wait(lua_State* L)
{
    Universe& universe = self(L);
    if (!universe.isInside(L))
        raise(
            L,
            "clock:wait is for threads on the clock, as in clock:run or server:spawn; from a test, call clock:advance"
        );
    const Schedule& clock = universe.schedule;
    return sleepFor(L, universe, lua_isnoneornil(L, 2) ? clock.frameAfter(0) - clock.now() : checkDuration(L, 2), true);
}

int advance(lua_State* L)
{
    Universe& universe = self(L);
    Ticks duration = checkDuration(L, 2);
    if (universe.schedule.now() + duration >= kNever)
        raise(L, "the clock cannot advance that far");
    if (universe.isInside(L))
        return sleepFor(L, universe, duration, false);
    if (universe.drive(L, {.duration = duration}) == Ending::Failed)
        universe.raiseEnding(L, Ending::Failed, nullptr);
    return 0;
}

int spawn(lua_State* L)
{
    Universe& universe = self(L);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    universe.director.start(L, lua_gettop(L) - 2);
    return 1;
}

/// Wakes the function or thread at `index` with the values above it.
int schedule(lua_State* L, int index, Ticks delay)
{
    Universe& universe = self(L);
    bool isNew = lua_isfunction(L, index);
    lua_State* thread = toThread(L, index);
    if (isNew && !universe.owns(Realm::ofThread(thread)))
        universe.director.adopt(thread);
    universe.director.wakeExactlyAfter(Wakeup::hold(L, index, &universe), delay, false);
    lua_settop(L, index);
    return 1;
}

int setFrameStep(lua_State* L)
{
    Universe& universe = self(L);
    double seconds = luaL_checknumber(L, 2);
    if (!(seconds >= kShortestFrameSeconds && seconds <= kLongestFrameSeconds))
        raise(L, format("a frame must take from {} to {} seconds", kShortestFrameSeconds, kLongestFrameSeconds));
    universe.schedule.setFrameStep(toTicks(seconds));
    return 0;
}

const Record::Type& clockType()
{
    static const Record::Type kType{
        .name = "Clock",
        .methods = {
            {"now", [](lua_State* L) { return give(L, toSeconds(self(L).schedule.now())); }},
            {"wait", wait},
            {"advance", advance},
            {"run", [](lua_State* L) { return runOnClock(L, self(L)); }},
            {"spawn", spawn},
            {"delay", [](lua_State* L) { return schedule(L, 3, checkDuration(L, 2)); }},
            {"resume", [](lua_State* L) { return schedule(L, 2, 0); }},
            {"pending", [](lua_State* L) { return give(L, static_cast<double>(self(L).schedule.countSleepers(L))); }},
            {"setFrameStep", setFrameStep}
        },
    };
    return kType;
}

} // namespace

int runOnClock(lua_State* L, Universe& universe)
{
    luaL_checktype(L, 2, LUA_TFUNCTION);
    int argumentCount = lua_gettop(L) - 2;
    if (universe.isInside(L))
    {
        if (lua_isyieldable(L))
            universe.director.start(
                L, argumentCount, SimulatedRealm::relayTo(universe.director, Wakeup::holdRunning(L, &universe))
            );
        return lua_yield(L, 0);
    }

    struct Outcome
    {
        bool isDone = false;
        bool hasSucceeded = false;
        KeptValues results;
    };
    auto outcome = std::make_shared<Outcome>();
    auto onEnd = [outcome, &universe](lua_State* thread, bool succeeded)
    {
        *outcome = {true, succeeded, KeptValues::from(thread, SimulatedRealm::kFirstResult, &universe)};
        return true;
    };
    lua_State* thread = nullptr;
    auto begin = [&]
    {
        thread = universe.director.start(L, argumentCount, onEnd);
        return thread;
    };
    Ending ending = universe.drive(L, {.isDone = &outcome->isDone, .begin = begin});
    if (ending != Ending::Done)
        universe.raiseEnding(L, ending, thread);

    outcome->results.push(L);
    outcome->results.release(L);
    if (!outcome->hasSucceeded)
        lua_error(L);
    return outcome->results.count;
}

void pushClock(lua_State* L, Universe& universe)
{
    if (universe.clockHandle)
    {
        universe.clockHandle.push(L);
        return;
    }
    Record record(L, clockType(), universe, &universe);
    universe.clockHandle = Ref(L, -1, &universe);
}

Universe* universeOfClockAt(lua_State* L, int index)
{
    return static_cast<Universe*>(Record::selfAt(L, index, clockType()));
}

} // namespace mohs
