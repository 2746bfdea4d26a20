#pragma once

#include "roblox/instance.h"

// What the rest of the simulator needs of the services.
namespace mohs
{

class Server;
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

/// Fires `PlayerAdded` or `PlayerRemoving` on the server and its clients. `reason` is for the second.
void announcePlayer(lua_State* L, Instance& player, std::string_view signal, std::string_view reason);

/// Fires an event on an instance and on each client's copy of it, with `argument` as each sees it.
void fireEverywhere(lua_State* L, Instance& instance, std::string_view event, Instance& argument);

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
