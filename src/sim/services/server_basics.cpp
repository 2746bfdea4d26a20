#include "sim/services/services.h"

#include "roblox/enums.h"
#include "sim/server.h"

// What `game` has only on a server of a universe.
namespace mohs
{

namespace
{

int bindToClose(lua_State* L)
{
    Server::ofSelf(L, "DataModel").bindToClose(L);
    return 0;
}

} // namespace

void addServerBasics(Behaviours& all)
{
    all.push_back({
        .className = "DataModel",
        .methods = {{"BindToClose", bindToClose}},
        // Each server has its own of the first two.
        .firstValues = {
            {"JobId", std::string()},
            {"PlaceId", 1.0},
            {"GameId", 1.0},
            {"PlaceVersion", 1.0},
            {"CreatorId", 1.0},
            {"CreatorType", &enumItem("CreatorType", "User")},
            {"PrivateServerId", std::string()},
            {"PrivateServerOwnerId", 0.0},
            {"VIPServerId", std::string()},
            {"VIPServerOwnerId", 0.0}
        },
    });
}

} // namespace mohs
