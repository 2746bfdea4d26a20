#pragma once

#include "roblox/instance.h"

// What the rest of the simulator needs of the services.
namespace mohs
{

class Server;
class SimulatedRealm;
class Universe;

void addServerBasics(Behaviours& all);
void addHttpService(Behaviours& all);
void addDataStores(Behaviours& all);
void addMemoryStores(Behaviours& all);
void addMessaging(Behaviours& all);
void addPlayers(Behaviours& all);
void addTeams(Behaviours& all);
void addMarketplace(Behaviours& all);
void addRemotes(Behaviours& all);
void addTeleports(Behaviours& all);

/// As this server or client has them.
std::vector<Instance*> playersOf(SimulatedRealm& realm);
/// Takes the player's character, if any, out of the game.
void removeCharacter(lua_State* L, Instance& player);

/// Puts a player who joins on the smallest team that takes any.
void assignTeam(lua_State* L, Instance& player);
void announceLeavingTeam(lua_State* L, Instance& player);

/// Makes a receipt, delivers all of the user's open ones, and pushes a table that follows the new one's fate.
void purchase(lua_State* L, Server& server, int64_t userId, double productId);
void redeliverReceipts(Server& server, int64_t userId);

/// `universe.kicks` and `universe.teleports`.
enum class Log : uint8_t
{
    Kicks,
    Teleports,
};
void pushLog(lua_State* L, Universe& universe, Log log);
/// Takes the entry from the top of the stack.
void appendToLog(lua_State* L, Universe& universe, Log log);

/// The instances that a service has given out, so that it gives the same one for the same key.
template<typename Key>
struct GivenInstances
{
    void trace(Heap& heap) const
    {
        for (const auto& [key, instance] : byKey)
            heap.mark(instance);
    }

    std::map<Key, Instance*> byKey;
};

} // namespace mohs
