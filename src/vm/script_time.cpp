#include "vm/machine.h"

#include "platform/system.h"

namespace mohs
{

namespace
{

double fakeReading(lua_State* L, int fakeTimersRef, const char* field)
{
    lua_rawcheckstack(L, 2);
    lua_getref(L, fakeTimersRef);
    lua_rawgetfield(L, -1, field);
    double reading = lua_tonumber(L, -1);
    lua_pop(L, 2);
    return reading;
}

/// Calls `schedule(seconds, reportsElapsed, thread, ...)` with the values from `index` up.
void scheduleFake(lua_State* L, int fakeTimersRef, int index, double seconds, bool reportsElapsed)
{
    int count = lua_gettop(L) - index + 1;
    lua_rawcheckstack(L, count + 4);
    lua_getref(L, fakeTimersRef);
    lua_rawgetfield(L, -1, "schedule");
    lua_pushnumber(L, seconds);
    lua_pushboolean(L, reportsElapsed);
    for (int i = 0; i < count; ++i)
        lua_pushvalue(L, index + i);
    lua_call(L, count + 2, 0);
    lua_pop(L, 1);
}

} // namespace

double Machine::clock(lua_State* L) const
{
    if (const Realm* realm = Realm::of(L))
        return realm->clock();
    return fakeTimersRef == LUA_NOREF ? scheduler.realSeconds() + scheduler.skippedSeconds()
                                      : fakeReading(L, fakeTimersRef, "clock");
}

double Machine::gameTime(lua_State* L) const
{
    if (const Realm* realm = Realm::of(L))
        return realm->gameTime();
    return clock(L) - (fakeTimersRef == LUA_NOREF ? startedAt : 0);
}

double Machine::unixTime(lua_State* L) const
{
    if (const Realm* realm = Realm::of(L))
        return realm->unixTime();
    if (fakeTimersRef != LUA_NOREF)
        return fakeReading(L, fakeTimersRef, "unixTime");
    return (scheduler.ignoresRealTime ? kSimulatedEpoch : unixSeconds()) + scheduler.skippedSeconds();
}

bool Machine::hasJestDates(lua_State* L) const
{
    if (fakeTimersRef == LUA_NOREF || Realm::of(L))
        return false;
    lua_rawcheckstack(L, 2);
    lua_getref(L, fakeTimersRef);
    lua_rawgetfield(L, -1, "hasJestDates");
    bool isSet = lua_toboolean(L, -1) != 0;
    lua_pop(L, 2);
    return isSet;
}

void Machine::cancelFakeTimers(lua_State* L, int index) const
{
    if (fakeTimersRef == LUA_NOREF)
        return;
    lua_rawcheckstack(L, 3);
    lua_getref(L, fakeTimersRef);
    lua_rawgetfield(L, -1, "cancel");
    lua_pushvalue(L, index);
    lua_call(L, 1, 0);
    lua_pop(L, 1);
}

void Machine::sleep(lua_State* L, double seconds)
{
    if (Realm* realm = Realm::of(L))
        realm->wakeAfter(Scheduler::holdRunning(L), seconds, true);
    else if (fakeTimersRef == LUA_NOREF)
        scheduler.sleep(L, seconds);
    else
    {
        lua_pushthread(L);
        scheduleFake(L, fakeTimersRef, lua_gettop(L), seconds, true);
        lua_pop(L, 1);
    }
}

void Machine::delay(lua_State* L, int index, double seconds)
{
    if (Realm* realm = Realm::of(L))
        realm->wakeAfter(Scheduler::hold(L, index), seconds, false);
    else if (fakeTimersRef == LUA_NOREF)
        scheduler.delay(L, index, seconds);
    else
        scheduleFake(L, fakeTimersRef, index, seconds, false);
}

} // namespace mohs
