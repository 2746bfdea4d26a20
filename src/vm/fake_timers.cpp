#include "vm/fake_timers.h"

namespace mohs
{

void FakeTimers::use(lua_State* L, int index)
{
    turnOff(L);
    if (lua_istable(L, index))
        table = Ref(L, index, nullptr);
}

void FakeTimers::pushField(lua_State* L, const char* field) const
{
    lua_rawcheckstack(L, 2);
    table.push(L);
    lua_rawgetfield(L, -1, field);
    lua_remove(L, -2);
}

double FakeTimers::reading(lua_State* L, const char* field) const
{
    pushField(L, field);
    double seconds = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return seconds;
}

bool FakeTimers::hasJestDates(lua_State* L) const
{
    pushField(L, "hasJestDates");
    bool isSet = lua_toboolean(L, -1) != 0;
    lua_pop(L, 1);
    return isSet;
}

void FakeTimers::schedule(lua_State* L, int index, double seconds, bool reportsElapsed) const
{
    int count = lua_gettop(L) - index + 1;
    pushField(L, "schedule");
    lua_rawcheckstack(L, count + 2);
    lua_pushnumber(L, seconds);
    lua_pushboolean(L, reportsElapsed);
    for (int i = 0; i < count; ++i)
        lua_pushvalue(L, index + i);
    lua_call(L, count + 2, 0);
}

void FakeTimers::cancel(lua_State* L, int index) const
{
    pushField(L, "cancel");
    lua_pushvalue(L, index);
    lua_call(L, 1, 0);
}

} // namespace mohs
