#pragma once

#include "roblox/replica.h"
#include "sim/faults.h"
#include "sim/universe.h"

#include <list>

namespace mohs
{

class Client;

struct ServerSettings
{
    std::string jobId;
    double placeId = 1;
    bool isStudio = false;
};

/// One game server: its players, and how it ends.
class Server final : public SimulatedRealm
{
public:
    Server(Universe& universe, ServerSettings settings);

    /// The server that a method of this class was called on. A client's call is an error.
    static Server& ofSelf(lua_State* L, std::string_view className);
    Server* asServer() override { return this; }
    void trace(Heap& heap) override;

    /// Null when the server takes no more players. A player who is elsewhere leaves there first.
    Instance* join(lua_State* L, int64_t userId, std::string_view playerName);
    /// `reason` is an item of `Enum.PlayerExitReason`.
    void leave(lua_State* L, int64_t userId, std::string_view reason);
    [[nodiscard]] Instance* findPlayer(int64_t userId) const;
    /// False once this visit has ended, even if the user has come back.
    [[nodiscard]] bool isVisiting(Instance& player) const;
    /// The player must be here.
    Client& clientOf(Instance& player);

    /// Takes the function at index 2.
    void bindToClose(lua_State* L);
    /// `reason` is an item of `Enum.CloseReason`.
    void shutDown(lua_State* L, std::string_view reason);
    /// `cause` is the thread that asked for it, if any.
    void crash(lua_State* cause);
    /// Wakes the running thread, which must then yield, once the server has stopped.
    void waitForStop(lua_State* L);

    const ServerSettings settings;
    World tree;
    Faults faults;
    /// In the order that they joined.
    std::vector<Instance*> players;
    bool isClosing = false;

private:
    struct Visit
    {
        Instance* player = nullptr;
        Client* client = nullptr;
        bool isLeaving = false;
    };

    void runCloseCallbacks(lua_State* L, std::string_view reason);
    void finishClosing();
    Moment* stop(std::string_view what, lua_State* cause = nullptr);

    std::unordered_map<int64_t, Visit> visits;
    std::vector<Ref> closeCallbacks;
    size_t closingThreads = 0;
    std::vector<Wakeup> stopWaiters;
};

/// One player's device for the length of a visit. It sees its server's tree, less what is the server's alone.
class Client final : public SimulatedRealm
{
public:
    static constexpr std::string_view kPlayerHasLeft = "the player has left the game";

    Client(Universe& universe, Server& server, Instance& player);

    /// The client that a method of this class was called on. A server's call is an error.
    static Client& ofSelf(lua_State* L, std::string_view className);
    void trace(Heap& heap) override;

    /// How long something sent now takes. What is reliable arrives in order, one way.
    Ticks nextDelay(bool isToServer, bool isReliable = true, Ticks heldFor = 0);
    /// How long an event fired now is held back, so that those of its kind keep to Roblox's rate.
    Ticks pace(bool isReliable);
    /// Ends the visit, and with an error each of the `invokers`.
    void disconnect();

    Server& server;
    Replica tree;
    /// The server's.
    Instance& player;
    /// The server's threads that wait for this client to answer.
    std::list<Wakeup> invokers;

private:
    /// By `isToServer`.
    std::array<Ticks, 2> lastArrivals{};
    /// By `isReliable`: when the events fired so far would all have left at an even rate.
    std::array<Ticks, 2> pacedUntil{};
};

/// The realm itself, or the server that a client is on.
inline Server& serverOf(SimulatedRealm& realm)
{
    return realm.asServer() ? *realm.asServer() : static_cast<Client&>(realm).server;
}

int64_t userIdOf(Instance& player);
/// Takes a user id, or a player.
int64_t userIdAt(lua_State* L, int index);

} // namespace mohs
