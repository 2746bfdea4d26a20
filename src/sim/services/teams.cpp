#include "sim/services/services.h"

#include "roblox/classes/values.h"
#include "sim/server.h"

namespace mohs
{

namespace
{

Value neutralColor()
{
    return toDatum(*BrickColor::named("White"));
}

std::vector<Instance*> teamsOf(World& world)
{
    std::vector<Instance*> teams;
    for (Instance& child : world.service("Teams").children())
        if (child.isA("Team"))
            teams.push_back(&child);
    return teams;
}

std::vector<Instance*> membersOf(lua_State* L, Instance& team)
{
    std::vector<Instance*> members;
    for (Instance* player : playersOf(SimulatedRealm::of(team)))
        if (instanceIn(player->get(L, "Team")) == &team)
            members.push_back(player);
    return members;
}

void setTeam(lua_State* L, Instance& player, const Value& value)
{
    Instance* old = instanceIn(player.get(L, "Team"));
    Instance* team = instanceIn(value);
    if (old == team)
        return;
    Heap::Pins pins(player.world.heap, old);
    pins.add(team);
    player.store(L, "Team", value);
    player.store(L, "TeamColor", team ? team->get(L, "TeamColor") : neutralColor());
    player.store(L, "Neutral", team == nullptr);
    if (old)
        old->fireEverywhere(L, "PlayerRemoved", {&player});
    if (team)
        team->fireEverywhere(L, "PlayerAdded", {&player});
}

void setTeamColor(lua_State* L, Instance& player, const Value& color)
{
    std::vector<Instance*> teams = teamsOf(player.world);
    auto found = std::ranges::find_if(teams, [&](Instance* team) { return team->get(L, "TeamColor") == color; });
    setTeam(L, player, valueOf(found == teams.end() ? nullptr : *found));
    player.store(L, "TeamColor", color);
}

void recolorTeam(lua_State* L, Instance& team, const Value& color)
{
    team.store(L, "TeamColor", color);
    for (Instance* member : membersOf(L, team))
        member->store(L, "TeamColor", color);
}

void setNeutral(lua_State* L, Instance& player, const Value& value)
{
    if (std::get<bool>(value))
        setTeam(L, player, {});
    player.store(L, "Neutral", value);
}

} // namespace

void assignTeam(lua_State* L, Instance& player)
{
    if (!player.world.mayHave("Teams"))
        return;
    Instance* smallest = nullptr;
    for (Instance* team : teamsOf(player.world))
        if (team->stored<bool>("AutoAssignable") &&
            (!smallest || membersOf(L, *team).size() < membersOf(L, *smallest).size()))
            smallest = team;
    setTeam(L, player, valueOf(smallest));
}

void announceLeavingTeam(lua_State* L, Instance& player)
{
    if (Instance* team = instanceIn(player.get(L, "Team")))
        team->fireEverywhere(L, "PlayerRemoved", {&player});
}

void addTeams(Behaviours& all)
{
    auto getTeams = [](lua_State* L) { return give(L, teamsOf(*SimulatedRealm::ofSelf(L, "Teams").world)); };
    auto getPlayers = [](lua_State* L)
    {
        SimulatedRealm::ofSelf(L, "Team");
        return give(L, membersOf(L, Instance::self(L)));
    };
    all.push_back({.className = "Teams", .methods = {{"GetTeams", getTeams}}});
    all.push_back({
        .className = "Team",
        .methods = {{"GetPlayers", getPlayers}},
        .properties = {{"TeamColor", nullptr, recolorTeam}},
        .firstValues = {{"Score", 0.0}, {"AutoColorCharacters", true}},
    });
    all.push_back({
        .className = "Player",
        .properties =
            {{"Team", nullptr, setTeam}, {"TeamColor", nullptr, setTeamColor}, {"Neutral", nullptr, setNeutral}},
        .firstValues = {{"Neutral", true}, {"TeamColor", neutralColor()}},
    });
}

} // namespace mohs
