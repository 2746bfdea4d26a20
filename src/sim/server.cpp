#include "sim/server.h"

#include "roblox/enums.h"
#include "sim/game/game.h"
#include "sim/services/services.h"

#include <cmath>

namespace mohs
{

namespace
{

constexpr Ticks kCloseDeadline = 30 * kSecond;

} // namespace

int64_t userIdOf(Instance& player)
{
    return static_cast<int64_t>(player.stored<double>("UserId"));
}

int64_t userIdAt(lua_State* L, int index)
{
    if (Instance* player = toInstance(L, index); player && player->isA("Player"))
        return userIdOf(*player);
    double userId = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : 0.5;
    if (userId != std::floor(userId) || std::abs(userId) > 0x1p53)
        luaL_typeerror(L, index, "a whole number as the user id");
    return static_cast<int64_t>(userId);
}

Server::Server(Universe& universe, ServerSettings givenSettings)
    : SimulatedRealm(universe, givenSettings.jobId)
    , settings(std::move(givenSettings))
    , tree(*this, simulatedClasses())
{
    origins[static_cast<size_t>(TimeKind::Clock)] =
        kLeastUptime + (universe.chaos.vary({name, 1}, "uptime", 100000) * kSecond);
    tree.isStudio = settings.isStudio;
    tree.game().with("JobId", name).with("PlaceId", settings.placeId);
    universe.jobIds.insert(name);
    universe.servers.push_back(this);
    ++universe.liveServers;
}

Server& Server::ofSelf(lua_State* L, std::string_view className)
{
    Server* server = SimulatedRealm::ofSelf(L, className).asServer();
    if (!server)
        raise(L, format("{}:{} can only be used on a server", Instance::self(L).type.name(), nameOfRunning(L)));
    return *server;
}

void Server::trace(Heap& heap)
{
    SimulatedRealm::trace(heap);
    for (Instance* player : players)
        heap.mark(player);
}

Instance* Server::findPlayer(int64_t userId) const
{
    auto visit = visits.find(userId);
    return visit == visits.end() ? nullptr : visit->second.player;
}

bool Server::isVisiting(Instance& player) const
{
    return findPlayer(userIdOf(player)) == &player;
}

Instance* Server::join(lua_State* L, int64_t userId, std::string_view playerName)
{
    if (isDead || isClosing)
        return nullptr;
    if (Instance* player = findPlayer(userId))
        return player;
    if (auto elsewhere = universe.whereabouts.find(userId); elsewhere != universe.whereabouts.end())
        elsewhere->second->leave(L, userId, "Unknown");

    Instance& player = tree.make(tree.classes["Player"], std::string(playerName));
    Heap::Pins pins(tree.heap, &player);
    player.with("UserId", static_cast<double>(userId)).with("DisplayName", player.name());
    for (std::string_view className : {"StarterGear", "PlayerGui", "Backpack"})
        tree.make(className).placeUnder(player);
    visits[userId] = {&player};
    players.push_back(&player);
    universe.placePlayer(userId, this);
    universe.note(*this, format("join {}", userId), L);

    player.setParent(L, &tree.service("Players"));
    assignTeam(L, player);
    tree.service("Players").fireEverywhere(L, "PlayerAdded", {&player});
    if (ServerGame* game = ServerGame::of(*this))
        game->welcome(player);
    redeliverReceipts(*this, userId);
    return &player;
}

void Server::leave(lua_State* L, int64_t userId, std::string_view reason)
{
    Instance* player = findPlayer(userId);
    if (!player || isDead || std::exchange(visits[userId].isLeaving, true))
        return;
    Heap::Pins pins(tree.heap, player);
    universe.placePlayer(userId, nullptr);
    universe.note(*this, format("{} {}", reason == "CreatorKick" ? "kick" : "leave", userId), L);

    tree.service("Players").fireEverywhere(L, "PlayerRemoving", {player, &enumItem("PlayerExitReason", reason)});
    removeCharacter(L, *player);
    announceLeavingTeam(L, *player);
    if (Client* client = visits[userId].client)
        client->disconnect();
    visits.erase(userId);
    std::erase(players, player);
    player->setParent(L, nullptr);
}

Client& Server::clientOf(Instance& player)
{
    Client*& client = visits[userIdOf(player)].client;
    if (!client)
        client = &universe.addRealm<Client>(*this, player);
    client->isDead |= isDead;
    return *client;
}

void Server::bindToClose(lua_State* L)
{
    luaL_checktype(L, 2, LUA_TFUNCTION);
    closeCallbacks.emplace_back(L, 2, owner);
}

void Server::shutDown(lua_State* L, std::string_view reason)
{
    if (isDead || std::exchange(isClosing, true))
        return;
    schedule.after(kCloseDeadline, this, [this](lua_State* /*L*/) { stop("stop at the 30 s deadline"); });

    // Roblox states no order for these two. The count keeps the server up until both have begun.
    ++closingThreads;
    bool playersGoFirst = universe.chaos.vary({name, 1}, "players leave first", 2) != 0;
    if (!playersGoFirst)
        runCloseCallbacks(L, reason);
    std::vector<int64_t> userIds;
    userIds.reserve(players.size());
    for (Instance* player : players)
        userIds.push_back(userIdOf(*player));
    for (int64_t userId : userIds)
        leave(L, userId, "Unknown");
    if (playersGoFirst)
        runCloseCallbacks(L, reason);
    finishClosing();
}

void Server::runCloseCallbacks(lua_State* L, std::string_view reason)
{
    std::vector<Ref> callbacks = std::move(closeCallbacks);
    shuffle(callbacks);
    auto onEnd = [this](lua_State* /*thread*/, bool /*succeeded*/)
    {
        finishClosing();
        return false;
    };
    for (const Ref& callback : callbacks)
    {
        ++closingThreads;
        callback.push(L);
        pushEnumItem(L, "CloseReason", reason);
        start(L, 1, onEnd);
        lua_pop(L, 1);
    }
}

void Server::finishClosing()
{
    // Not at once, so that deferred threads still run.
    if (--closingThreads == 0)
        schedule.after(0, this, [this](lua_State* /*L*/) { stop("stop"); });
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
    for (const Wakeup& waiter : std::exchange(stopWaiters, {}))
        universe.director.wakeExactlyAfter(waiter, 0, false);
    Moment* moment = universe.note(*this, what, cause);
    if (moment)
        moment->isLast = true;
    return moment;
}

void Server::waitForStop(lua_State* L)
{
    universe.use();
    stopWaiters.push_back(Wakeup::holdRunning(L, owner));
}

} // namespace mohs
