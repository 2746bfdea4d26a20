#include "sim/game/tools.h"

#include "roblox/classes/parts.h"
#include "sim/game/characters.h"
#include "sim/game/game.h"
#include "sim/game/input.h"

namespace mohs
{

namespace
{

bool isCharacter(Instance* holder)
{
    return holder && holder->isA("Model") && !holder->isA("Workspace") && childOfClass(*holder, "Humanoid");
}

Instance* handleOf(Instance& tool)
{
    Instance* handle = tool.findChild("Handle");
    return handle && handle->isA("BasePart") ? handle : nullptr;
}

bool works(Instance& tool)
{
    return handleOf(tool) || !tool.stored<bool>("RequiresHandle");
}

void putInHand(lua_State* L, Instance& tool, Instance& character)
{
    Instance* handle = handleOf(tool);
    Instance* hand = character.findChild("RightHand");
    std::optional<CFrame> frame = handle && hand && hand->isA("BasePart") ? knownFrameOf(*hand) : std::nullopt;
    if (!frame)
        return;
    placeParts(L, {{handle, *frame * as<CFrame>(tool.get(L, "Grip")).inverse()}});
    handle->with("AssemblyLinearVelocity", Vector3());
    holdInPlace(*handle, &character);
}

void unequip(lua_State* L, Instance& character, const Instance* kept)
{
    Instance* player = playerOfCharacter(L, character);
    Instance* backpack = player ? childOfClass(*player, "Backpack") : nullptr;
    Heap::Pins pins(character.world.heap, backpack);
    for (Instance* child : pinnedChildren(pins, character))
        if (backpack && child != kept && child->isA("Tool") && child->parent() == &character)
            child->setParent(L, backpack);
}

int equipTool(lua_State* L)
{
    if (Instance* character = selfInGame(L, "Humanoid").parent())
        equip(L, *character, Instance::check(L, 2, "Tool"));
    return 0;
}

int unequipTools(lua_State* L)
{
    if (Instance* character = selfInGame(L, "Humanoid").parent())
        unequip(L, *character, nullptr);
    return 0;
}

int signalUse(lua_State* L, std::string_view event)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "Tool");
    Instance& tool = selfInGame(L);
    if (isUsable(tool) && realm.asServer())
        tool.fireEverywhere(L, event, {});
    else if (isUsable(tool))
        fireOnBothSides(L, tool, event, {});
    return 0;
}

} // namespace

bool isUsable(Instance& tool)
{
    return isCharacter(tool.parent()) && works(tool) && tool.stored<bool>("Enabled");
}

void equip(lua_State* L, Instance& character, Instance& tool)
{
    Heap::Pins pins(character.world.heap, &character);
    pins.add(&tool);
    unequip(L, character, &tool);
    if (!tool.isDestroyed() && &tool.world == &character.world)
        tool.setParent(L, &character);
}

void onToolMoved(lua_State* L, Instance& tool, Instance* oldParent)
{
    SimulatedRealm& realm = SimulatedRealm::of(tool);
    if (isCharacter(oldParent) && works(tool))
        tool.fire(L, "Unequipped", {});
    Instance* character = tool.parent();
    if (!isCharacter(character))
        return;
    if (realm.asServer())
        putInHand(L, tool, *character);
    if (works(tool))
        tool.fire(L, "Equipped", {realm.asServer() ? Value() : &mouseOf(static_cast<Client&>(realm))});
}

void addTools(Behaviours& all)
{
    all.push_back({.className = "Humanoid", .methods = {{"EquipTool", equipTool}, {"UnequipTools", unequipTools}}});
    all.push_back({
        .className = "Tool",
        .methods = {
            {"Activate", [](lua_State* L) { return signalUse(L, "Activated"); }},
            {"Deactivate", [](lua_State* L) { return signalUse(L, "Deactivated"); }}
        },
    });
}

} // namespace mohs
