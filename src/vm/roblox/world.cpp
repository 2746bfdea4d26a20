#include "vm/roblox/world.h"

#include "vm/machine.h"

namespace mohs
{

void World::restore()
{
    bindables.clear();
    bindableSignals.clear();
    frameSignals = {};
}

bool World::hasFrameListeners() const
{
    return std::ranges::any_of(frameSignals, &Signal::hasListeners);
}

void World::fireFrame(lua_State* L, double seconds, bool isHeartbeat)
{
    Machine& machine = Machine::of(L);
    for (size_t i = 0; i < frameSignals.size(); ++i)
    {
        if ((kFrameSignals[i] == "Heartbeat") != isHeartbeat || !frameSignals[i].hasListeners())
            continue;
        int top = lua_gettop(L);
        if (kFrameSignals[i] == "Stepped")
            lua_pushnumber(L, machine.gameTime(L));
        lua_pushnumber(L, seconds);
        frameSignals[i].fire(L, lua_gettop(L) - top);
        machine.scheduler.runDeferred(L);
    }
}

size_t World::disconnectFrames(lua_State* L)
{
    size_t waiting = 0;
    for (Signal& signal : frameSignals)
        waiting += signal.disconnectAll(L);
    return waiting;
}

} // namespace mohs
