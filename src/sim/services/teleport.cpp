#include "sim/services/services.h"

#include "roblox/transfer_copy.h"
#include "sim/call.h"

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
    Instance& options = Instance::check(L, optionsIndex, "TeleportOptions");
    std::array ways = {
        options.stored<bool>("ShouldReserveServer"),
        !options.stored<std::string>("ReservedServerAccessCode").empty(),
        !options.stored<std::string>("ServerInstanceId").empty()
    };
    if (std::ranges::count(ways, true) > 1)
        raise(
            L, "Incompatible Parameters: set one of ShouldReserveServer, ReservedServerAccessCode and ServerInstanceId"
        );
    return options.stored<bool>("ShouldReserveServer") ? newAccessCode(universe)
                                                       : options.stored<std::string>("ReservedServerAccessCode");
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
    std::vector<std::shared_ptr<Instance>> players;
    Json::Array userIds;
    for (int i = 1; i <= lua_objlen(L, 3); ++i, lua_pop(L, 1))
    {
        lua_rawgeti(L, 3, i);
        Instance* player = toInstance(L, -1);
        if (!player || !player->isA("Player"))
            raise(L, "TeleportAsync takes an array of players");
        players.push_back(server.tree.hold(*player));
        userIds.emplace_back(static_cast<double>(userIdOf(*player)));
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
        auto leave = [&from = answered.server, players](lua_State* later)
        {
            for (const auto& player : players)
                if (from.isVisiting(*player))
                    from.leave(later, userIdOf(*player), "Unknown");
        };
        answered.universe.schedule.after(answered.universe.settings.latency, &answered.server, leave);
        if (!accessCode)
            return 0;
        Instance& result = answered.server.tree.make("TeleportAsyncResult");
        result.with("PrivateServerId", privateServerIdOf(*accessCode)).with("ReservedServerAccessCode", *accessCode);
        return give(running, &result);
    };
    return call->run(L, serveWith(depart));
}

struct TeleportData
{
    Ref value;
};

int setTeleportData(lua_State* L)
{
    Instance& options = Instance::self(L, "TeleportOptions");
    luaL_checkany(L, 2);
    pushTransferCopy(L, 2);
    Ref& data = options.state.get<TeleportData>().value;
    data.release(L);
    data = Ref(L, -1, &options);
    return 0;
}

int getTeleportData(lua_State* L)
{
    const Ref& data = Instance::self(L, "TeleportOptions").state.get<TeleportData>().value;
    if (!data)
        return giveNil(L);
    data.push(L);
    return 1;
}

} // namespace

void addTeleports(Behaviours& all)
{
    all.push_back({
        .className = "TeleportService",
        .methods = {
            {"TeleportAsync", teleport}, {"ReserveServerAsync", reserveServer}, {"ReserveServer", reserveServer}
        },
    });
    all.push_back({
        .className = "TeleportOptions",
        .methods = {{"SetTeleportData", setTeleportData}, {"GetTeleportData", getTeleportData}},
        .madeIn = Reach::BesideSimulator,
    });
}

} // namespace mohs
