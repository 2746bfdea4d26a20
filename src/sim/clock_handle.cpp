#include "sim/library.h"

#include "sim/record.h"
#include "vm/globals.h"

namespace mohs
{

namespace
{

using Ending = Universe::Ending;

const Class& clockClass();

Universe& self(lua_State* L)
{
    return Record::selfOf<Universe>(L, clockClass());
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
        universe.director.wakeExactlyAfter(Scheduler::holdRunning(L), delay, reportsElapsed);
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
    Clock& clock = universe.clock;
    return sleepFor(L, universe, lua_isnoneornil(L, 2) ? clock.frameAfter(0) - clock.now() : checkDuration(L, 2), true);
}

int advance(lua_State* L)
{
    Universe& universe = self(L);
    Ticks limit = universe.clock.now() + checkDuration(L, 2);
    if (limit >= kNever)
        raise(L, "the clock cannot advance that far");
    if (universe.isInside(L))
        return sleepFor(L, universe, limit - universe.clock.now(), false);
    if (universe.drive(L, {.limit = limit}) == Ending::Failed)
        universe.raiseEnding(L, Ending::Failed, nullptr);
    universe.clock.skipTo(limit);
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
    universe.director.wakeExactlyAfter(Scheduler::hold(L, index), delay, false);
    lua_settop(L, index);
    return 1;
}

int setFrameStep(lua_State* L)
{
    Universe& universe = self(L);
    double seconds = luaL_checknumber(L, 2);
    if (!(seconds >= kShortestFrameSeconds && seconds <= kLongestFrameSeconds))
        raise(L, format("a frame must take from {} to {} seconds", kShortestFrameSeconds, kLongestFrameSeconds));
    universe.clock.setFrameStep(toTicks(seconds));
    return 0;
}

const Class& clockClass()
{
    static const Class kClass{
        .name = "Clock",
        .methods =
            {{"now", [](lua_State* L) { return lua_pushnumber(L, toSeconds(self(L).clock.now())), 1; }},
             {"wait", wait},
             {"advance", advance},
             {"run", [](lua_State* L) { return runOnClock(L, self(L)); }},
             {"spawn", spawn},
             {"delay", [](lua_State* L) { return schedule(L, 3, checkDuration(L, 2)); }},
             {"resume", [](lua_State* L) { return schedule(L, 2, 0); }},
             {"pending",
              [](lua_State* L) { return lua_pushnumber(L, static_cast<double>(self(L).clock.countSleepers(L))), 1; }},
             {"setFrameStep", setFrameStep}},
        .typeName = "Clock",
    };
    return kClass;
}

} // namespace

int runOnClock(lua_State* L, Universe& universe)
{
    luaL_checktype(L, 2, LUA_TFUNCTION);
    int argumentCount = lua_gettop(L) - 2;
    if (universe.isInside(L))
    {
        if (lua_isyieldable(L))
            universe.director.start(L, argumentCount, Host::relayTo(universe.director, Scheduler::holdRunning(L)));
        return lua_yield(L, 0);
    }

    struct Outcome
    {
        bool isDone = false;
        bool hasSucceeded = false;
        KeptValues results;
    };
    auto outcome = std::make_shared<Outcome>();
    auto onEnd = [outcome](lua_State* thread, bool succeeded)
    {
        *outcome = {true, succeeded, KeptValues::from(thread, Host::kFirstResult)};
        return true;
    };
    lua_State* thread = nullptr;
    Ending ending = universe.drive(
        L,
        {.isDone = &outcome->isDone, .begin = [&] { return thread = universe.director.start(L, argumentCount, onEnd); }}
    );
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
    universe.simulator.pushOnce(L, &universe.clock, [&] { Record(L, clockClass(), &universe); });
}

Universe* universeOfClockAt(lua_State* L, int index)
{
    return Record::classAt(L, index) == &clockClass()
               ? static_cast<Universe*>(Record::at(L, index, clockClass()).self())
               : nullptr;
}

} // namespace mohs
