#include "sim/library.h"

#include "roblox/members.h"
#include "roblox/needs_engine.h"
#include "roblox/signal.h"

// How a test stands in for the engine.
namespace mohs
{

int giveCurrent(lua_State* L)
{
    Realm& home = Runtime::of(L).home();
    if (!home.isSimulated())
        raise(L, R"(Sim.current() is for a spec that runs with --simulate, or with globals = "simulated")");
    pushHandle(L, static_cast<SimulatedRealm&>(home));
    return 1;
}

int setAnyProperty(lua_State* L)
{
    Instance& instance = Instance::check(L, 1);
    const Slot& property = checkProperty(L, 2, instance);
    if (!instance.world.isSimulated())
        needEngine(L, format("setting {}.{}", instance.name(), property.name()), true);
    if (property.name() == "ClassName" || property.name() == "UserId")
        raise(L, format("{} says what an instance is, so nothing can set it", property.name()));
    luaL_checkany(L, 3);
    instance.set(L, property, checkPropertyValue(L, 3, property));
    return 0;
}

int fireAnySignal(lua_State* L)
{
    Signal* signal = Signal::at(L, 1);
    if (!signal)
        luaL_typeerror(L, 1, "RBXScriptSignal");
    signal->fire(L, lua_gettop(L) - 1);
    return 0;
}

} // namespace mohs
