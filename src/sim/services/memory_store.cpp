#include "sim/services/memory_store.h"

#include "sim/services/services.h"
#include "sim/value_json.h"

namespace mohs
{

namespace
{

constexpr size_t kMaxValueBytes = size_t{32} * 1024;
constexpr double kMaxExpirationSeconds = 3888000;
constexpr double kStructureUnitsPerMinute = 100000;
/// How long the quota of memory takes to shrink after players leave.
constexpr Ticks kQuotaTraceback = kHour * 24 * 8;

using Handles = GivenInstances<std::tuple<Service, std::string, Ticks>>;

constexpr std::string_view classOf(Service service)
{
    if (service == Service::Queue)
        return "MemoryStoreQueue";
    return service == Service::HashMap ? "MemoryStoreHashMap" : "MemoryStoreSortedMap";
}

template<Service Kind>
Result<int> getStructure(lua_State* L)
{
    Server& server = Server::ofSelf(L, "MemoryStoreService");
    std::string name(checkText(L, 2));
    Ticks invisibility = Kind == Service::Queue ? toTicks(luaL_optnumber(L, 3, 30)) : 0;
    if (name.empty())
        return fail("InvalidRequest: The name can't be empty.");
    Instance*& structure = server.state.get<Handles>().byKey[{Kind, name, invisibility}];
    if (!structure)
    {
        structure = &server.tree.make(server.tree.classes[classOf(Kind)], name);
        structure->state.get<MemoryHandle>() = {
            &server, Kind, name, &server.universe.state.get<MemoryBackend>().open(Kind, name), invisibility
        };
    }
    return give(L, structure);
}

} // namespace

MemoryHandle& MemoryHandle::self(lua_State* L)
{
    auto& handle = Instance::self(L).state.get<MemoryHandle>();
    if (!handle.server)
        raiseMissingColon(L);
    return handle;
}

Result<> MemoryHandle::admit() const
{
    const Universe& universe = server->universe;
    backend().dropExpired(now());
    if (!universe.settings.limitsRequests)
        return {};
    if (!backend().requestUnits.take(now(), 1000 + (120 * static_cast<double>(universe.whereabouts.size()))))
        return fail("{}", errorFor("TotalRequestsOverLimit"));
    if (structure->isLimited && !structure->requestUnits.take(now(), kStructureUnitsPerMinute))
        return fail("{}", errorFor("DataStructureRequestsOverLimit"));
    return {};
}

void MemoryHandle::charge(size_t units) const
{
    auto beyondFirst = static_cast<double>(std::max<size_t>(units, 1) - 1);
    backend().requestUnits.spend(beyondFirst);
    structure->requestUnits.spend(beyondFirst);
}

Result<> MemoryHandle::put(Call& call, lua_State* L, Item item, Ticks life) const
{
    Universe& universe = server->universe;
    size_t players = universe.playerPeak.since(now() - kQuotaTraceback);
    size_t quota = universe.settings.limitsRequests ? (size_t{64} * 1024) + (players * 1229) : SIZE_MAX;
    std::string before = structure->find(item.rank.key).value;
    std::string after = life > 0 ? item.value : "";
    item.expiresAt = now() + life;
    MOHS_CHECK(backend().put(*structure, std::move(item), quota));
    universe.charge(backend().takeGrowth());
    call.noteWrite(L, before, after);
    return {};
}

void MemoryHandle::erase(Call& call, lua_State* L, const std::string& key) const
{
    std::string before = structure->find(key).value;
    backend().erase(*structure, key);
    call.noteWrite(L, before, "");
}

Result<std::string> encodeForMemory(lua_State* L, int index)
{
    Result<std::string> json =
        lua_isnoneornil(L, index) ? fail("nil") : encodeValue(L, index, {.maxBytes = kMaxValueBytes});
    if (!json)
        return fail("InvalidRequest: Can't store {}.", json.error().message);
    if (json->size() > kMaxValueBytes)
        return fail("ItemValueSizeTooLarge: The value exceeds the limit of 32 KB.");
    return json;
}

Result<Ticks> expirationAt(lua_State* L, int index)
{
    double seconds = luaL_checknumber(L, index);
    if (!(seconds >= 0 && seconds <= kMaxExpirationSeconds))
        return fail("InvalidExpirationTime: The expiration must be from 0 to {} seconds.", kMaxExpirationSeconds);
    return toTicks(seconds);
}

Result<size_t> countAt(lua_State* L, int index, int most)
{
    int count = luaL_checkinteger(L, index);
    if (count < 1 || count > most)
        return fail("InvalidRequest: The count must be from 1 to {}.", most);
    return static_cast<size_t>(count);
}

int getMemorySize(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    auto serve = [&handle, excludesHidden = lua_toboolean(L, 2)](Call& call, lua_State* /*L*/) -> Result<Call::Answer>
    {
        MOHS_CHECK(handle.admit());
        size_t size = handle.structure->items.size();
        if (excludesHidden)
            size = static_cast<size_t>(std::ranges::count_if(
                handle.structure->items, [&](const auto& item) { return item.second.hiddenUntil <= handle.now(); }
            ));
        call.noteRead(std::to_string(size));
        return [size](Call& /*call*/, lua_State* running) { return give(running, static_cast<double>(size)); };
    };
    return Call::begin(L, *handle.server, handle.targetOf(method("getSize")))->run(L, serve);
}

void addMemoryStores(Behaviours& all)
{
    all.push_back({
        .className = "MemoryStoreService",
        .methods = {
            {"GetHashMap", serviceMethod<getStructure<Service::HashMap>>},
            {"GetSortedMap", serviceMethod<getStructure<Service::SortedMap>>},
            {"GetQueue", serviceMethod<getStructure<Service::Queue>>}
        },
    });
    all.push_back({.className = classOf(Service::HashMap), .methods = hashMapMethods()});
    all.push_back({.className = classOf(Service::SortedMap), .methods = sortedMapMethods()});
    all.push_back({.className = classOf(Service::Queue), .methods = queueMethods()});
}

} // namespace mohs
