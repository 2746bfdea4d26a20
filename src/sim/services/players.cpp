#include "sim/services/services.h"

#include "sim/enums.h"
#include "sim/server.h"
#include "vm/roblox/roblox.h"

#include <cmath>

namespace mohs
{

namespace
{

struct Logs
{
    std::array<char, 2> keys{};
};

/// As this host sees the server's player.
void pushPlayer(lua_State* L, Host& host, const Object* player)
{
    pushInstance(L, player && !host.asServer() ? host.copyOf(*player) : player);
}

int getPlayers(lua_State* L)
{
    Host& host = Object::self(L, "Players").host;
    lua_newtable(L);
    for (const Object* player : serverOf(host).players)
    {
        pushPlayer(L, host, player);
        lua_rawseti(L, -2, lua_objlen(L, -2) + 1);
    }
    return 1;
}

int getPlayerByUserId(lua_State* L)
{
    Host& host = Object::self(L, "Players").host;
    double userId = luaL_checknumber(L, 2);
    pushPlayer(L, host, std::abs(userId) < 0x1p53 ? serverOf(host).findPlayer(static_cast<int64_t>(userId)) : nullptr);
    return 1;
}

bool pushPlayersProperty(lua_State* L, Object& players, std::string_view name)
{
    if (name == "LocalPlayer")
        pushPlayer(L, players.host, players.host.asServer() ? nullptr : &static_cast<Client&>(players.host).player);
    return name == "LocalPlayer";
}

/// There are no avatars, so a player is one whose character has not loaded yet.
bool pushPlayerProperty(lua_State* L, Object& /*player*/, std::string_view name)
{
    if (name == "Character")
        lua_pushnil(L);
    else if (name == "MembershipType")
        pushEnumItem(L, "MembershipType", "None");
    return name == "Character" || name == "MembershipType";
}

int kick(lua_State* L)
{
    Object& given = Object::self(L, "Player");
    Object& player = given.original() ? *given.original() : given;
    Server& server = serverOf(given.host);
    int64_t userId = userIdOf(player);
    if (!given.host.asServer() && &static_cast<Client&>(given.host).player != &player)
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
    auto disconnect = [&server, &player, userId](lua_State* running)
    {
        if (server.isVisiting(player))
            server.leave(running, userId, "CreatorKick");
    };
    server.universe.touch();
    server.universe.clock.after(0, &server, disconnect);
    return 0;
}

} // namespace

void announcePlayer(lua_State* L, Object& player, std::string_view signal, std::string_view reason)
{
    player.host.service("Players").withCopies(
        [&](Object& players)
        {
            if (!players.hasListeners(signal))
                return;
            pushPlayer(L, players.host, &player);
            if (!reason.empty())
                pushEnumItem(L, "PlayerExitReason", reason);
            players.fire(L, signal, reason.empty() ? 1 : 2);
        }
    );
}

void pushLog(lua_State* L, Universe& universe, Log log)
{
    universe.simulator.pushOnce(
        L, &universe.state.get<Logs>().keys[static_cast<size_t>(log)], [L] { lua_newtable(L); }
    );
}

void appendToLog(lua_State* L, Universe& universe, Log log)
{
    pushLog(L, universe, log);
    lua_insert(L, -2);
    lua_rawseti(L, -2, lua_objlen(L, -2) + 1);
    lua_pop(L, 1);
}

std::vector<Class> playerClasses()
{
    return {
        {.name = "Players",
         .methods = {{"GetPlayers", getPlayers}, {"GetPlayerByUserId", getPlayerByUserId}},
         .signals = {"PlayerAdded", "PlayerRemoving"},
         .pushProperty = pushPlayersProperty,
         .isService = true},
        {.name = "Player",
         .methods = {{"Kick", kick}},
         .signals = {"CharacterAdded", "CharacterRemoving"},
         .pushProperty = pushPlayerProperty},
    };
}

} // namespace mohs
