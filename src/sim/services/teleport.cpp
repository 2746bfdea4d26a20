#include "sim/services/services.h"

#include "sim/call.h"
#include "sim/record.h"
#include "vm/roblox/roblox.h"

// A teleport is logged, and its players leave. The test says where they arrive, with `server:join`.
namespace mohs
{

namespace
{

constexpr int kMaxPlayers = 50;

constexpr std::string_view kCodePrefix = "code-";

std::string newAccessCode(Universe& universe)
{
    return format("{}{:x}", kCodePrefix, universe.nextSeed());
}

/// An access code always leads to the same id. Both are empty for a public server.
std::string privateServerIdOf(std::string_view code)
{
    if (code.empty())
        return "";
    return format("private-{}", code.substr(code.starts_with(kCodePrefix) ? kCodePrefix.size() : 0));
}

int reserveServer(lua_State* L)
{
    Server& server = Server::ofSelf(L, "TeleportService");
    luaL_checknumber(L, 2);
    auto serve = [](Call& call, lua_State* /*L*/) -> Result<Call::Answer>
    {
        call.note("");
        return [code = newAccessCode(call.universe)](Call& /*call*/, lua_State* running)
        {
            pushText(running, code);
            pushText(running, privateServerIdOf(code));
            return 2;
        };
    };
    return Call::begin(L, server, {Service::Teleport, method("reserveServer")})->run(L, serve);
}

/// The access code of the server that the options lead to, which is empty for a public one. Nothing without options.
std::optional<std::string> checkDestination(lua_State* L, int optionsIndex, Universe& universe)
{
    if (lua_isnoneornil(L, optionsIndex))
        return std::nullopt;
    Record options = Record::at(L, optionsIndex, *findClass("TeleportOptions"));
    std::array ways = {
        options.flag("ShouldReserveServer"),
        !options.text("ReservedServerAccessCode").empty(),
        !options.text("ServerInstanceId").empty()
    };
    if (std::ranges::count(ways, true) > 1)
        raise(
            L, "Incompatible Parameters: set one of ShouldReserveServer, ReservedServerAccessCode and ServerInstanceId"
        );
    return options.flag("ShouldReserveServer") ? newAccessCode(universe) : options.text("ReservedServerAccessCode");
}

int teleport(lua_State* L)
{
    Server& server = Server::ofSelf(L, "TeleportService");
    double placeId = luaL_checknumber(L, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    if (placeId < 0)
        raise(L, "Invalid placeId: it is below 0");
    if (lua_objlen(L, 3) < 1 || lua_objlen(L, 3) > kMaxPlayers)
        raise(L, format("TeleportAsync takes from 1 to {} players", kMaxPlayers));
    std::optional<std::string> accessCode = checkDestination(L, 4, server.universe);
    std::vector<Object*> players;
    Json::Array userIds;
    for (int i = 1; i <= lua_objlen(L, 3); ++i, lua_pop(L, 1))
    {
        lua_rawgeti(L, 3, i);
        if (!players.emplace_back(Object::at(L, -1)) || players.back()->className != "Player")
            raise(L, "TeleportAsync takes an array of players");
        userIds.push_back(players.back()->properties["UserId"]);
    }

    lua_settop(L, 4);
    pushJson(L, Json::Object{{"fromJobId", server.name}, {"placeId", placeId}, {"players", userIds}});
    lua_pushvalue(L, 4);
    lua_rawsetfield(L, -2, "options");
    std::shared_ptr<Call> call = Call::begin(L, server, {Service::Teleport, method("teleport")});
    call->keep(L, -1);
    auto depart = [players, accessCode](Call& answered, lua_State* running)
    {
        answered.pushKept(running);
        appendToLog(running, answered.universe, Log::Teleports);
        auto leave = [&host = answered.server, players](lua_State* later)
        {
            for (const Object* player : players)
                if (host.isVisiting(*player))
                    host.leave(later, userIdOf(*player), "Unknown");
        };
        answered.universe.clock.after(answered.universe.settings.latency, &answered.server, leave);
        if (!accessCode)
            return 0;
        Record(running, *findClass("TeleportAsyncResult"))
            .set("PrivateServerId", privateServerIdOf(*accessCode))
            .set("ReservedServerAccessCode", *accessCode);
        return 1;
    };
    return call->run(
        L, [depart](Call& served, lua_State* /*L*/) { return served.note(""), Result<Call::Answer>(depart); }
    );
}

Record options(lua_State* L)
{
    return Record::at(L, 1, *findClass("TeleportOptions"));
}

} // namespace

std::vector<Class> teleportClasses()
{
    return {
        {.name = "TeleportService",
         .methods =
             {{"TeleportAsync", teleport}, {"ReserveServerAsync", reserveServer}, {"ReserveServer", reserveServer}},
         .signals = {"TeleportInitFailed"},
         .isService = true},
        {.name = "TeleportOptions",
         .methods =
             {{"SetTeleportData",
               [](lua_State* L) { return luaL_checkany(L, 2), pushTransferCopy(L, 2), options(L).take("__data"), 0; }},
              {"GetTeleportData", [](lua_State* L) { return options(L).push("__data"), 1; }}},
         .settable =
             {{"ReservedServerAccessCode", std::string()},
              {"ServerInstanceId", std::string()},
              {"ShouldReserveServer", false}},
         .made = Class::Made::AsRecord},
        {.name = "TeleportAsyncResult"},
    };
}

} // namespace mohs
