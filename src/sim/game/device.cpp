#include "sim/game/input.h"

#include "roblox/enums.h"
#include "roblox/members.h"
#include "roblox/needs_engine.h"
#include "sim/game/game.h"

#include <set>

// A game's players sit at a computer with a keyboard and a mouse. Nothing is drawn, and no asset is fetched.
namespace mohs
{

namespace
{

template<bool Has>
Value hasDevice(lua_State* L, Instance& service)
{
    if (!Game::of(service.world))
        needEngine(L, "the devices of UserInputService");
    return Has && service.world.side == Side::Client;
}

Value getPreferredInput(lua_State* L, Instance& service)
{
    hasDevice<true>(L, service);
    return &enumItem("PreferredInput", "KeyboardAndMouse");
}

/// For a method whose only effect is on the screen.
int drawNothing(lua_State* L)
{
    selfInGame(L);
    return 0;
}

int giveNoGamepads(lua_State* L)
{
    selfInGame(L);
    lua_newtable(L);
    return 1;
}

int giveFalse(lua_State* L)
{
    selfInGame(L);
    return give(L, false);
}

using HiddenCoreGuis = std::set<const EnumItem*>;

int setCoreGuiEnabled(lua_State* L)
{
    auto& hidden = selfInGame(L).state.get<HiddenCoreGuis>();
    const EnumItem& given = checkEnumItem(L, 2, "CoreGuiType");
    for (const EnumItem& kind : given.type->items)
    {
        if ((&kind != &given && given.name != "All") || kind.name == "All")
            continue;
        if (luaL_checkboolean(L, 3))
            hidden.erase(&kind);
        else
            hidden.insert(&kind);
    }
    return 0;
}

int getCoreGuiEnabled(lua_State* L)
{
    const auto& hidden = selfInGame(L).state.get<HiddenCoreGuis>();
    const EnumItem& kind = checkEnumItem(L, 2, "CoreGuiType");
    return give(L, kind.name == "All" ? hidden.empty() : !hidden.contains(&kind));
}

int preload(lua_State* L)
{
    selfInGame(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    // The callback is told whether each asset could be fetched.
    if (!lua_isnoneornil(L, 3))
        needEngineForMethod(L);
    return 0;
}

int loadAnimation(lua_State* L)
{
    World& world = selfInGame(L).world;
    Instance& animation = Instance::check(L, 2, "Animation");
    Instance& track = world.make(world.classes["AnimationTrack"], animation.name());
    return give(L, &track.with("Animation", &animation));
}

} // namespace

void addDevice(Behaviours& all)
{
    all.push_back({
        .className = "UserInputService",
        .methods = {{"GetConnectedGamepads", giveNoGamepads}, {"GetGamepadConnected", giveFalse}},
        .properties = {
            {"KeyboardEnabled", hasDevice<true>},
            {"MouseEnabled", hasDevice<true>},
            {"TouchEnabled", hasDevice<false>},
            {"GamepadEnabled", hasDevice<false>},
            {"VREnabled", hasDevice<false>},
            {"AccelerometerEnabled", hasDevice<false>},
            {"GyroscopeEnabled", hasDevice<false>},
            {"PreferredInput", getPreferredInput}
        },
    });
    all.push_back({.className = "GuiService", .methods = {{"IsTenFootInterface", giveFalse}}});
    all.push_back({
        .className = "StarterGui",
        .methods = {
            {"SetCoreGuiEnabled", setCoreGuiEnabled}, {"GetCoreGuiEnabled", getCoreGuiEnabled}, {"SetCore", drawNothing}
        },
    });
    all.push_back({.className = "ReplicatedFirst", .methods = {{"RemoveDefaultLoadingScreen", drawNothing}}});
    all.push_back({.className = "ContentProvider", .methods = {{"PreloadAsync", preload}}});
    all.push_back({.className = "ParticleEmitter", .methods = {{"Emit", drawNothing}, {"Clear", drawNothing}}});
    for (std::string_view className : {"Animator", "Humanoid", "AnimationController"})
        all.push_back({.className = className, .methods = {{"LoadAnimation", loadAnimation}}});
    all.push_back({
        .className = "AnimationTrack",
        .methods = {
            {"Play", drawNothing}, {"Stop", drawNothing}, {"AdjustSpeed", drawNothing}, {"AdjustWeight", drawNothing}
        },
    });
}

} // namespace mohs
