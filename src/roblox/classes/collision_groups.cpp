#include "roblox/classes/collision_groups.h"

#include "roblox/classes/classes.h"
#include "roblox/members.h"
#include "vm/stack.h"

#include <set>

namespace mohs
{

namespace
{

constexpr size_t kMostGroups = 32;

struct Groups
{
    using Pair = std::pair<std::string, std::string>;

    static Pair pairOf(std::string_view first, std::string_view second)
    {
        return {std::string(std::min(first, second)), std::string(std::max(first, second))};
    }

    std::set<std::string, std::less<>> names = {"Default"};
    /// Those that pass through each other.
    std::set<Pair> apart;
};

Groups& groupsOf(World& world)
{
    return world.service("PhysicsService").onServer()->state.get<Groups>();
}

Groups& groupsOfSelf(lua_State* L)
{
    return groupsOf(Instance::self(L, "PhysicsService").world);
}

Groups& groupsToChange(lua_State* L)
{
    if (Instance::self(L).world.side != Side::Server)
        raise(L, format("{} can only be used on a server", nameOfRunning(L)));
    return groupsOfSelf(L);
}

std::string checkOwnGroup(lua_State* L)
{
    if (checkText(L, 2) == "Default")
        raise(L, "the name \"Default\" is reserved");
    return std::string(checkText(L, 2));
}

int registerGroup(lua_State* L)
{
    Groups& groups = groupsToChange(L);
    std::string name = checkOwnGroup(L);
    if (groups.names.size() == kMostGroups && !groups.names.contains(name))
        raise(L, format("there can be only {} collision groups", kMostGroups));
    groups.names.insert(std::move(name));
    return 0;
}

int unregisterGroup(lua_State* L)
{
    Groups& groups = groupsToChange(L);
    std::string name = checkOwnGroup(L);
    groups.names.erase(name);
    std::erase_if(
        groups.apart, [&name](const Groups::Pair& pair) { return pair.first == name || pair.second == name; }
    );
    return 0;
}

int setCollidable(lua_State* L)
{
    Groups& groups = groupsToChange(L);
    for (int index : {2, 3})
        if (!groups.names.contains(checkText(L, index)))
            raise(L, format("the collision group \"{}\" is not registered", checkText(L, index)));
    Groups::Pair pair = Groups::pairOf(checkText(L, 2), checkText(L, 3));
    if (luaL_checkboolean(L, 4))
        groups.apart.erase(pair);
    else
        groups.apart.insert(std::move(pair));
    return 0;
}

int areCollidable(lua_State* L)
{
    return give(L, !groupsOfSelf(L).apart.contains(Groups::pairOf(checkText(L, 2), checkText(L, 3))));
}

int isRegistered(lua_State* L)
{
    return give(L, groupsOfSelf(L).names.contains(checkText(L, 2)));
}

} // namespace

std::optional<bool> groupsCollide(World& world, std::string_view first, std::string_view second)
{
    const Groups& groups = groupsOf(world);
    if (!groups.names.contains(first) || !groups.names.contains(second))
        return std::nullopt;
    return !groups.apart.contains(Groups::pairOf(first, second));
}

void addCollisionGroups(Behaviours& all)
{
    all.push_back({
        .className = "PhysicsService",
        .methods = {
            {"RegisterCollisionGroup", registerGroup},
            {"UnregisterCollisionGroup", unregisterGroup},
            {"CollisionGroupSetCollidable", setCollidable},
            {"CollisionGroupsAreCollidable", areCollidable},
            {"IsCollisionGroupRegistered", isRegistered},
            {"GetMaxCollisionGroups", [](lua_State* L) { return give(L, static_cast<double>(kMostGroups)); }}
        },
    });
}

} // namespace mohs
