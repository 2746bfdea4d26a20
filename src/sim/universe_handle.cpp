#include "sim/library.h"

#include "roblox/globals.h"
#include "sim/game/game.h"
#include "sim/record.h"
#include "sim/services/accounts.h"
#include "sim/services/data_store.h"
#include "sim/services/services.h"
#include "sim/table_reader.h"

#include <cmath>

namespace mohs
{

namespace
{

constexpr double kLongestLatencySeconds = 3600;

const Record::Type& universeType();

Universe& self(lua_State* L)
{
    return Record::selfOf<Universe>(L, universeType());
}

TableReader optionsAt(lua_State* L, int index)
{
    return {
        L,
        index,
        "the universe's options",
        {"clock",
         "seed",
         "frameStep",
         "latency",
         "messagingLatency",
         "dataStoreCache",
         "limits",
         "patience",
         "signalBehavior"}
    };
}

void readSeconds(const TableReader& table, std::string_view name, double most, Ticks& target)
{
    if (std::optional<double> seconds = table.number(name, 0, most))
        target = toTicks(*seconds);
}

void readLimits(const TableReader& limits, UniverseSettings& settings)
{
    for (auto [name, target] :
         {std::pair("keyLength", &settings.keyLength),
          std::pair("nameLength", &settings.nameLength),
          std::pair("valueSize", &settings.valueSize)})
        *target = static_cast<size_t>(limits.whole(name, 1, 1 << 28).value_or(static_cast<int64_t>(*target)));
    settings.limitsKeyThroughput = limits.flag("keyThroughput").value_or(true);
    settings.limitsRequests = limits.flag("requests").value_or(true);
}

void readOptions(lua_State* L, Universe& universe, const TableReader& options)
{
    UniverseSettings& settings = universe.settings;
    readSeconds(options, "latency", kLongestLatencySeconds, settings.latency);
    readSeconds(options, "messagingLatency", kLongestLatencySeconds, settings.messagingLatency);
    readSeconds(options, "patience", INFINITY, universe.schedule.patience);
    if (std::optional<double> step = options.number("frameStep", kShortestFrameSeconds, kLongestFrameSeconds))
        universe.schedule.setFrameStep(toTicks(*step));

    settings.defersSignals = checkOneOf(
                                 L,
                                 "there is no signalBehavior",
                                 options.text("signalBehavior").value_or("Immediate"),
                                 {"Immediate", "Deferred"}
                             ) == 1;
    if (options.push("dataStoreCache") == LUA_TBOOLEAN)
        settings.cacheTime = lua_toboolean(L, -1) ? settings.cacheTime : 0;
    else
    {
        TableReader cache(L, -1, "dataStoreCache", {"seconds", "cancelledUpdates"});
        readSeconds(cache, "seconds", INFINITY, settings.cacheTime);
        settings.updatesReadCache = cache.flag("cancelledUpdates").value_or(false);
    }
    std::ignore = options.push("limits");
    readLimits({L, -1, "limits", {"keyLength", "nameLength", "valueSize", "keyThroughput", "requests"}}, settings);
    lua_pop(L, 2);
}

Universe& makeUniverse(lua_State* L, std::optional<int64_t> seed)
{
    auto log = std::make_shared<RunLog>(RunLog{Choices(static_cast<uint64_t>(seed.value_or(1))), seed.has_value()});
    return Simulator::of(L).addUniverse(std::move(log));
}

int newUniverse(lua_State* L)
{
    lua_settop(L, 1);
    TableReader options = optionsAt(L, 1);
    std::optional<int64_t> seed = options.whole("seed", 1, 0x1p53);
    Universe* ofClock = options.push("clock") == LUA_TNIL ? nullptr : universeOfClockAt(L, -1);
    if (!lua_isnil(L, -1) && (!ofClock || ofClock->handle || seed))
        options.refuse("clock", "from Sim.clock, used by no other universe, and given without a seed");
    Universe& universe = ofClock ? *ofClock : makeUniverse(L, seed);
    applyOptions(L, universe, 1);
    pushUniverse(L, universe);
    return 1;
}

int newClock(lua_State* L)
{
    Ticks start = toTicks(luaL_optnumber(L, 1, 0));
    Universe& universe = makeUniverse(L, std::nullopt);
    universe.schedule.pass(std::min(start, kNever / 2));
    pushClock(L, universe);
    return 1;
}

int addServer(lua_State* L)
{
    Universe& universe = self(L);
    TableReader options(L, 2, "the server's options", {"jobId", "placeId", "studio", "scripts"});
    ServerSettings settings{
        options.text("jobId").value_or(universe.nextJobId()),
        options.number("placeId", 0, 0x1p53).value_or(1),
        options.flag("studio").value_or(false),
    };
    // Libraries tell their own lock from another's by it, and Roblox never gives one out twice.
    if (universe.jobIds.contains(settings.jobId))
        raise(L, format("the universe already has a server with the jobId \"{}\"", settings.jobId));
    bool runsScripts = options.flag("scripts").value_or(false);
    auto& server = universe.addRealm<Server>(std::move(settings));
    if (runsScripts)
        ServerGame::boot(L, server);
    pushHandle(L, server);
    return 1;
}

int listServers(lua_State* L)
{
    const Universe& universe = self(L);
    lua_newtable(L);
    for (Server* server : universe.servers)
    {
        if (server->isDead || server->isClosing)
            continue;
        pushHandle(L, *server);
        lua_rawseti(L, -2, lua_objlen(L, -2) + 1);
    }
    return 1;
}

int beginChaos(lua_State* L)
{
    Universe& universe = self(L);
    TableReader table(L, 2, "chaos", kMishapNames);
    Chaos::Rates rates{};
    for (size_t i = 0; i < rates.size(); ++i)
        rates[i] = table.number(kMishapNames[i], 0, 1).value_or(0);
    universe.chaos.begin(rates);
    return 0;
}

int calm(lua_State* L)
{
    self(L).chaos.calm();
    return 0;
}

int addInvariant(lua_State* L)
{
    Universe& universe = self(L);
    std::string name(checkText(L, 2));
    luaL_checktype(L, 3, LUA_TFUNCTION);
    lua_settop(L, 3);
    universe.addInvariant(L, std::move(name));
    return 0;
}

template<void (*Set)(lua_State*, Universe&)>
int setAccount(lua_State* L)
{
    Set(L, self(L));
    return 0;
}

const Record::Type& universeType()
{
    static const Record::Type kType{
        .name = "Universe",
        .methods = {
            {"server", addServer},
            {"servers", listServers},
            {"peek", [](lua_State* L) { return peekStored(L, self(L)); }},
            {"put", [](lua_State* L) { return putStored(L, self(L)); }},
            {"setPass", setAccount<setPass>},
            {"setBadge", setAccount<setBadge>},
            {"setGroup", setAccount<setGroup>},
            {"chaos", beginChaos},
            {"calm", calm},
            {"invariant", addInvariant}
        },
    };
    return kType;
}

} // namespace

void applyOptions(lua_State* L, Universe& universe, int index)
{
    Heap::Pins pins(universe.simulator.runtime.heap, &universe);
    readOptions(L, universe, optionsAt(L, index));
}

void pushUniverse(lua_State* L, Universe& universe)
{
    if (universe.handle)
    {
        universe.handle.push(L);
        return;
    }
    Record record(L, universeType(), universe, &universe);
    universe.handle = Ref(L, -1, &universe);
    pushClock(L, universe);
    record.take("clock");
    pushRandom(L, universe.nextSeed());
    record.take("random").set("seed", static_cast<double>(universe.choices.seed));
    pushLog(L, universe, Log::Kicks);
    record.take("kicks");
    pushLog(L, universe, Log::Teleports);
    record.take("teleports");
}

void pushSimLibrary(lua_State* L)
{
    lua_newtable(L);
    setFunctions(
        L,
        {{"universe", newUniverse},
         {"clock", newClock},
         {"current", giveCurrent},
         {"set", setAnyProperty},
         {"fire", fireAnySignal}}
    );
}

} // namespace mohs
