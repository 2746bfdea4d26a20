#include "sim/server.h"

#include "sim/enums.h"
#include "sim/services/services.h"

namespace mohs
{

namespace
{

constexpr Ticks kCloseDeadline = 30 * kSecond;

} // namespace

int64_t userIdOf(const Object& player)
{
    return static_cast<int64_t>(player.properties["UserId"].real());
}

Server::Server(lua_State* L, Universe& universe, ServerSettings givenSettings)
    : Host(L, universe, givenSettings.jobId)
    , settings(std::move(givenSettings))
{
    clockOffset = universe.chaos.vary({name, 1}, "uptime", 100000) * kSecond;
    universe.servers.push_back(this);
    ++universe.liveServers;
}

Server& Server::ofSelf(lua_State* L, std::string_view className)
{
    Server* server = Object::self(L, className).host.asServer();
    if (!server)
        raise(L, format("this member of {} can only be used on a server", className));
    return *server;
}

void Server::describeGame(Object& dataModel)
{
    dataModel.properties = Json::Object{
        {"JobId", name},
        {"PlaceId", settings.placeId},
        {"GameId", 1.0},
        {"PlaceVersion", 1.0},
        {"CreatorId", 1.0},
        {"PrivateServerId", std::string()},
        {"PrivateServerOwnerId", 0.0},
    };
}

Object* Server::findPlayer(int64_t userId) const
{
    auto visit = visits.find(userId);
    return visit == visits.end() ? nullptr : visit->second.player;
}

bool Server::isVisiting(const Object& player) const
{
    return findPlayer(userIdOf(player)) == &player;
}

Object* Server::join(lua_State* L, int64_t userId, std::string_view playerName)
{
    if (isDead || isClosing)
        return nullptr;
    if (Object* player = findPlayer(userId))
        return player;
    if (auto elsewhere = universe.whereabouts.find(userId); elsewhere != universe.whereabouts.end())
        elsewhere->second->leave(L, userId, "Unknown");

    Object& player = make("Player", playerName);
    player.properties.set("UserId", static_cast<double>(userId));
    player.properties.set("DisplayName", player.name);
    visits[userId] = {&player};
    players.push_back(&player);
    universe.placePlayer(userId, this);
    universe.note(*this, format("join {}", userId), L);

    player.setParent(L, &service("Players"));
    announcePlayer(L, player, "PlayerAdded", {});
    redeliverReceipts(*this, userId);
    return &player;
}

void Server::leave(lua_State* L, int64_t userId, std::string_view reason)
{
    Object* player = findPlayer(userId);
    if (!player || isDead || std::exchange(visits[userId].isLeaving, true))
        return;
    universe.placePlayer(userId, nullptr);
    universe.note(*this, format("{} {}", reason == "CreatorKick" ? "kick" : "leave", userId), L);

    announcePlayer(L, *player, "PlayerRemoving", reason);
    if (Client* client = visits[userId].client)
        client->disconnect();
    visits.erase(userId);
    std::erase(players, player);
    player->setParent(L, nullptr);
}

Client& Server::clientOf(lua_State* L, Object& player)
{
    Client*& client = visits[userIdOf(player)].client;
    if (!client)
        client = &universe.addHost<Client>(L, *this, player);
    client->isDead |= isDead;
    return *client;
}

void Server::bindToClose(lua_State* L)
{
    luaL_checktype(L, 2, LUA_TFUNCTION);
    closeCallbacks.push_back(lua_ref(L, 2));
}

void Server::shutDown(lua_State* L, std::string_view reason)
{
    if (isDead || std::exchange(isClosing, true))
        return;
    universe.clock.after(kCloseDeadline, this, [this](lua_State* /*L*/) { stop("stop at the 30 s deadline"); });

    // Roblox states no order for these two. The count keeps the server up until both have begun.
    ++closingThreads;
    bool playersGoFirst = universe.chaos.vary({name, 1}, "players leave first", 2) != 0;
    if (!playersGoFirst)
        runCloseCallbacks(L, reason);
    for (const Object* player : std::vector(players))
        leave(L, userIdOf(*player), "Unknown");
    if (playersGoFirst)
        runCloseCallbacks(L, reason);
    finishClosing();
}

void Server::runCloseCallbacks(lua_State* L, std::string_view reason)
{
    std::vector<int> callbacks = std::move(closeCallbacks);
    shuffle(callbacks);
    for (int callback : callbacks)
    {
        ++closingThreads;
        lua_getref(L, callback);
        pushEnumItem(L, "CloseReason", reason);
        start(L, 1, [this](lua_State* /*thread*/, bool /*succeeded*/) { return finishClosing(), false; });
        lua_pop(L, 1);
    }
}

void Server::finishClosing()
{
    // Not at once, so that deferred threads still run.
    if (--closingThreads == 0)
        universe.clock.after(0, this, [this](lua_State* /*L*/) { stop("stop"); });
}

void Server::crash(lua_State* cause)
{
    if (Moment* moment = stop("crash", cause))
        moment->fault = "crash";
}

Moment* Server::stop(std::string_view what, lua_State* cause)
{
    if (std::exchange(isDead, true))
        return nullptr;
    --universe.liveServers;
    for (const auto& [userId, visit] : visits)
    {
        if (visit.client)
            visit.client->isDead = true;
        if (!visit.isLeaving)
            universe.placePlayer(userId, nullptr);
    }
    for (const Scheduler::Wakeup& waiter : std::exchange(stopWaiters, {}))
        universe.director.wakeExactlyAfter(waiter, 0, false);
    Moment* moment = universe.note(*this, what, cause);
    if (moment)
        moment->isLast = true;
    return moment;
}

void Server::waitForStop(lua_State* L)
{
    universe.touch();
    stopWaiters.push_back(Scheduler::holdRunning(L));
}

} // namespace mohs
