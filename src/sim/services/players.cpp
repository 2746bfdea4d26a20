#include "sim/services/services.h"

#include "roblox/enums.h"
#include "sim/server.h"

#include <cmath>

namespace mohs
{

namespace
{

/// By `Log`.
using Logs = std::array<Ref, 2>;

/// As this realm sees the server's player.
Instance* seenFrom(const SimulatedRealm& realm, Instance* player)
{
    return player ? realm.world->view(*player) : nullptr;
}

int getPlayers(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "Players");
    std::vector<Instance*> players;
    for (Instance* player : serverOf(realm).players)
        if (Instance* seen = seenFrom(realm, player))
            players.push_back(seen);
    return give(L, players);
}

int getPlayerByUserId(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "Players");
    double userId = luaL_checknumber(L, 2);
    if (!(std::abs(userId) < 0x1p53))
        return giveNil(L);
    return give(L, seenFrom(realm, serverOf(realm).findPlayer(static_cast<int64_t>(userId))));
}

int getPlayerFromCharacter(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "Players");
    const Instance* character = toInstance(L, 2);
    for (Instance* player : serverOf(realm).players)
        if (Instance* seen = seenFrom(realm, player);
            character && seen && instanceIn(seen->get(L, "Character")) == character)
            return give(L, seen);
    return giveNil(L);
}

Value getLocalPlayer(lua_State* /*L*/, Instance& players)
{
    SimulatedRealm& realm = SimulatedRealm::of(players);
    return valueOf(realm.asServer() ? nullptr : seenFrom(realm, &static_cast<Client&>(realm).player));
}

Value countPlayers(lua_State* /*L*/, Instance& players)
{
    return static_cast<double>(serverOf(SimulatedRealm::of(players)).players.size());
}

void refuseUserId(lua_State* L, Instance& /*player*/, const Value& /*value*/)
{
    raise(L, "Unable to assign property UserId. Script write access is restricted");
}

void setCharacter(lua_State* L, Instance& player, const Value& character)
{
    Value old = player.get(L, "Character");
    if (old == character)
        return;
    Heap::Pins pins(player.world.heap, instanceIn(old));
    if (instanceIn(old))
        fireEverywhere(L, player, "CharacterRemoving", *instanceIn(old));
    player.store(L, "Character", character);
    if (instanceIn(character))
        fireEverywhere(L, player, "CharacterAdded", *instanceIn(character));
}

int kick(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "Player");
    Instance& given = *toInstance(L, 1);
    Instance& player = given.original() ? *given.original() : given;
    Server& server = serverOf(realm);
    int64_t userId = userIdOf(player);
    if (!realm.asServer() && &static_cast<Client&>(realm).player != &player)
        raise(L, "a client can kick only its own player");
    if (server.isDead || !server.isVisiting(player))
        return 0;

    pushJson(
        L,
        Json::Object{
            {"jobId", server.name},
            {"userId", static_cast<double>(userId)},
            {"reason", std::string(luaL_optstring(L, 2, ""))}
        }
    );
    appendToLog(L, server.universe, Log::Kicks);
    auto disconnect = [&server, held = server.tree.hold(player), userId](lua_State* running)
    {
        if (server.isVisiting(*held))
            server.leave(running, userId, "CreatorKick");
    };
    server.universe.use();
    server.universe.schedule.after(0, &server, disconnect);
    return 0;
}

} // namespace

void fireEverywhere(lua_State* L, Instance& instance, std::string_view event, Instance& argument)
{
    instance.fire(L, event, {&argument});
    for (Instance* copy : instance.copies())
        if (Instance* seen = copy->world.view(argument))
            copy->fire(L, event, {seen});
}

void announcePlayer(lua_State* L, Instance& player, std::string_view signal, std::string_view reason)
{
    Instance& players = player.world.service("Players");
    std::vector<Instance*> all = players.copies();
    all.insert(all.begin(), &players);
    for (Instance* each : all)
    {
        if (!each->heard(signal))
            continue;
        Value seen = valueOf(each->world.view(player));
        if (reason.empty())
            each->fire(L, signal, {seen});
        else
            each->fire(L, signal, {seen, &enumItem("PlayerExitReason", reason)});
    }
}

void pushLog(lua_State* L, Universe& universe, Log log)
{
    Ref& entries = universe.state.get<Logs>()[static_cast<size_t>(log)];
    if (entries)
    {
        entries.push(L);
        return;
    }
    lua_newtable(L);
    entries = Ref(L, -1, &universe);
}

void appendToLog(lua_State* L, Universe& universe, Log log)
{
    pushLog(L, universe, log);
    lua_insert(L, -2);
    lua_rawseti(L, -2, lua_objlen(L, -2) + 1);
    lua_pop(L, 1);
}

void addPlayers(Behaviours& all)
{
    all.push_back({
        .className = "Players",
        .methods =
            {{"GetPlayers", getPlayers},
             {"GetPlayerByUserId", getPlayerByUserId},
             {"GetPlayerFromCharacter", getPlayerFromCharacter}},
        .properties = {{"LocalPlayer", getLocalPlayer}, {"NumPlayers", countPlayers}},
    });
    all.push_back({
        .className = "Player",
        .methods = {{"Kick", kick}},
        .properties = {{"UserId", nullptr, refuseUserId}, {"Character", nullptr, setCharacter}},
        .firstValues = {{"MembershipType", &enumItem("MembershipType", "None")}},
    });
}

} // namespace mohs
