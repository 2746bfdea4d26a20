#include "roblox/classes/classes.h"

#include "roblox/world.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

int getService(lua_State* L)
{
    return giveService(L, Instance::self(L, "DataModel").world);
}

int isLoaded(lua_State* L)
{
    return give(L, Instance::self(L, "DataModel").world.isLoaded);
}

int getServerTimeNow(lua_State* L)
{
    return give(L, Instance::self(L, "Workspace").world.realm.time(L, TimeKind::Unix));
}

Value getGameTime(lua_State* L, Instance& workspace)
{
    return workspace.world.realm.time(L, TimeKind::Game);
}

} // namespace

int giveService(lua_State* L, World& world)
{
    const Class* type = world.classes.find(checkText(L, 2));
    if (!type || !type->info.isService)
        raise(L, format("'{}' is not a valid Service name", checkText(L, 2)));
    return give(L, &world.service(*type));
}

void addDataModel(Behaviours& all)
{
    constexpr Reach kAll = Reach::Everywhere;
    all.push_back({
        .className = "DataModel",
        .methods = {{"GetService", getService, kAll}, {"FindService", getService, kAll}, {"IsLoaded", isLoaded, kAll}},
        .properties = {
            {"Workspace",
             [](lua_State*, Instance& game) { return Value(&game.world.service("Workspace")); },
             nullptr,
             kAll},
            {"RunService",
             [](lua_State*, Instance& game) { return Value(&game.world.service("RunService")); },
             nullptr,
             kAll},
            {"lighting",
             [](lua_State*, Instance& game) { return Value(&game.world.service("Lighting")); },
             nullptr,
             kAll}
        },
    });
    all.push_back({
        .className = "Workspace",
        .methods = {{"GetServerTimeNow", getServerTimeNow}},
        .properties = {{"DistributedGameTime", getGameTime}},
        .firstValues = {{"FilteringEnabled", true}},
    });
}

} // namespace mohs
