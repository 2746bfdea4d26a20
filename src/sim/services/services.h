#pragma once

#include "sim/object.h"

// What the rest of the simulator needs of the services.
namespace mohs
{

class Server;
class Universe;

std::vector<Class> dataModelClasses();
std::vector<Class> dataStoreClasses();
std::vector<Class> memoryStoreClasses();
std::vector<Class> messagingClasses();
std::vector<Class> playerClasses();
std::vector<Class> marketplaceClasses();
std::vector<Class> remoteClasses();
std::vector<Class> teleportClasses();

/// Fires `PlayerAdded` or `PlayerRemoving` on the server and its clients. `reason` is for the second.
void announcePlayer(lua_State* L, Object& player, std::string_view signal, std::string_view reason);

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

} // namespace mohs
