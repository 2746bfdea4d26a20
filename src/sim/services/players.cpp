#include "sim/services/services.h"

#include "roblox/enums.h"
#include "sim/game/characters.h"
#include "sim/game/game.h"

#include <cmath>

namespace mohs
{

namespace
{

/// By `Log`.
using Logs = std::array<Ref, 2>;

int getPlayers(lua_State* L)
{
    return give(L, playersOf(SimulatedRealm::ofSelf(L, "Players")));
}

int getPlayerByUserId(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "Players");
    double userId = luaL_checknumber(L, 2);
    if (!(std::abs(userId) < 0x1p53))
        return giveNil(L);
    if (Server* server = realm.asServer())
        return give(L, server->findPlayer(static_cast<int64_t>(userId)));
    std::vector<Instance*> players = playersOf(realm);
    auto found =
        std::ranges::find(players, static_cast<int64_t>(userId), [](Instance* each) { return userIdOf(*each); });
    return give(L, found == players.end() ? nullptr : *found);
}

int getPlayerFromCharacter(lua_State* L)
{
    const SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "Players");
    Instance* character = toInstance(L, 2);
    return give(L, character && &character->world == realm.world ? playerOfCharacter(L, *character) : nullptr);
}

Value getLocalPlayer(lua_State* /*L*/, Instance& players)
{
    SimulatedRealm& realm = SimulatedRealm::of(players);
    return valueOf(realm.asServer() ? nullptr : realm.world->view(static_cast<Client&>(realm).player));
}

Value countPlayers(lua_State* /*L*/, Instance& players)
{
    return static_cast<double>(playersOf(SimulatedRealm::of(players)).size());
}

/// Roblox warns that a character's parts reach clients after the character, and seeds try that.
void introduceToClients(Instance& character)
{
    for (Replica* replica : character.world.replicas())
    {
        auto& client = static_cast<SimulatedRealm&>(replica->realm);
        Universe& universe = client.universe;
        if (replica->lags())
            replica->introduce(
                character, universe.chaos.vary(universe.choices.next(client.name + " character"), "comes bare", 2) != 0
            );
    }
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
        player.fireEverywhere(L, "CharacterRemoving", {old});
    if (instanceIn(character))
        introduceToClients(*instanceIn(character));
    player.store(L, "Character", character);
    if (instanceIn(character))
        player.fireEverywhere(L, "CharacterAdded", {character});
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

std::vector<Instance*> playersOf(SimulatedRealm& realm)
{
    if (const Server* server = realm.asServer())
        return server->players;
    std::vector<Instance*> players;
    for (Instance& child : realm.world->service("Players").children())
        if (child.isA("Player"))
            players.push_back(&child);
    return players;
}

void removeCharacter(lua_State* L, Instance& player)
{
    Instance* character = instanceIn(player.get(L, "Character"));
    if (!character)
        return;
    Heap::Pins pins(player.world.heap, character);
    setCharacter(L, player, {});
    const ServerGame* game = ServerGame::of(serverOf(SimulatedRealm::of(player)));
    if (game && game->destroysCharacters)
        character->destroy(L);
    else
        character->setParent(L, nullptr);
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
