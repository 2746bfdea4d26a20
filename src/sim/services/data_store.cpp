#include "sim/services/data_store.h"

#include "sim/services/pages.h"
#include "sim/services/services.h"
#include "sim/table_reader.h"
#include "sim/value_json.h"

#include <cmath>

namespace mohs
{

namespace
{

using Handles = GivenInstances<std::tuple<bool, std::string, std::string>>;

struct OptionsMetadata
{
    std::string json;
};

int pushStore(lua_State* L, Server& server, bool isOrdered, const std::string& name, const std::string& scope)
{
    Instance*& store = server.state.get<Handles>().byKey[{isOrdered, name, scope}];
    if (!store)
    {
        store = &server.tree.make(server.tree.classes[isOrdered ? "OrderedDataStore" : "DataStore"], name);
        store->state.get<StoreHandle>() = {
            &server, &server.universe.state.get<DataBackend>().open(isOrdered, name, scope), name, scope
        };
    }
    return give(L, store);
}

template<bool IsOrdered>
Result<int> getStore(lua_State* L)
{
    Server& server = Server::ofSelf(L, "DataStoreService");
    size_t limit = server.universe.settings.nameLength;
    bool hasAllScopes =
        !IsOrdered && !lua_isnoneornil(L, 4) && Instance::check(L, 4, "DataStoreOptions").stored<bool>("AllScopes");
    std::string name(checkText(L, 2));
    std::string scope(lua_isnoneornil(L, 3) ? "global" : checkText(L, 3));
    if (name.empty() || name.size() > limit)
        return fail("DataStore name {}", name.empty() ? "can't be empty string" : "is too long");
    if (hasAllScopes && !scope.empty())
        return fail("DataStore scope should be an empty string when AllScopes is set to true");
    if ((scope.empty() && !hasAllScopes) || scope.size() > limit)
        return fail("DataStore scope {}", scope.empty() ? "can't be empty string" : "is too long");
    return pushStore(L, server, IsOrdered, name, scope);
}

int getGlobalStore(lua_State* L)
{
    return pushStore(L, Server::ofSelf(L, "DataStoreService"), false, "", "u");
}

/// Gives a fresh copy of a table that is held as JSON.
int giveTable(lua_State* L, std::string_view json)
{
    pushStored(L, json.empty() ? "[]" : json);
    return 1;
}

const Version& versionOf(Instance& keyInfo)
{
    return *keyInfo.state.get<VersionPointer>();
}

template<int64_t Version::* Field>
Value getTime(lua_State* /*L*/, Instance& keyInfo)
{
    return static_cast<double>(versionOf(keyInfo).*Field);
}

template<std::string Contents::* Field>
int getHeldTable(lua_State* L)
{
    return giveTable(L, versionOf(Instance::self(L, "DataStoreKeyInfo")).*Field);
}

Result<int> setMetadata(lua_State* L)
{
    Instance& options = Instance::self(L);
    Result<std::string> json = encodeValue(L, 2, {.maxBytes = 1 << 20});
    if (!lua_istable(L, 2) || !json)
        return fail("513: Attribute metadata format is invalid.");
    options.state.get<OptionsMetadata>().json = std::move(*json);
    return 0;
}

int setExperimentalFeatures(lua_State* L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    return 0;
}

struct Address
{
    Store* store;
    std::string path;
};

/// The options are a scope, or `{ scope = ..., ordered = ... }`.
Address addressAt(lua_State* L, Universe& universe, int optionsIndex)
{
    std::string name(checkText(L, 2));
    std::string key(checkText(L, 3));
    std::optional<std::string> scope = optionalText(L, optionsIndex);
    std::optional<bool> isOrdered;
    if (!scope)
    {
        TableReader options(L, optionsIndex, "the options", {"scope", "ordered"});
        scope = options.text("scope").value_or("global");
        isOrdered = options.flag("ordered");
    }
    auto& backend = universe.state.get<DataBackend>();
    if (!isOrdered)
        isOrdered = !backend.standard.contains(name) && backend.ordered.contains({name, *scope});
    // Looking must not make a standard store that would hide an ordered one.
    return {*isOrdered ? &backend.open(true, name, *scope) : nullptr, *isOrdered ? key : format("{}/{}", *scope, key)};
}

} // namespace

StoreHandle& StoreHandle::self(lua_State* L, std::string_view className)
{
    auto& handle = Instance::self(L, className).state.get<StoreHandle>();
    if (!handle.store)
        raiseMissingColon(L);
    return handle;
}

Result<std::string> StoreHandle::keyAt(lua_State* L, int index) const
{
    std::string key(checkText(L, index));
    size_t slash = key.find('/');
    std::string_view own = scope.empty() && slash != std::string::npos ? std::string_view(key).substr(slash + 1) : key;
    if (own.empty())
        return fail("{}", errorFor("101"));
    if (size_t limit = server->universe.settings.keyLength; own.size() > limit)
        return fail("102: Key name exceeds the {} character limit.", limit);
    if (scope.empty() && slash == std::string::npos)
        return fail("502: API Services rejected the request with error: with AllScopes, a key must be scope/key.");
    return key;
}

std::string StoreHandle::pathOf(std::string_view key) const
{
    return store->isOrdered || scope.empty() ? std::string(key) : format("{}/{}", scope, key);
}

Target StoreHandle::targetOf(const Method& method, std::string key) const
{
    return {store->isOrdered ? Service::OrderedDataStore : Service::DataStore, method, name, std::move(key)};
}

Result<> serveRead(Call& call, Entry& entry, const VersionPointer& version)
{
    constexpr size_t kReadKbPerMinute = size_t{25} * 1024;
    if (call.universe.settings.limitsKeyThroughput &&
        !entry.reads.admit(call.universe.schedule.now(), valueOf(version).size(), kReadKbPerMinute))
        return fail("{}", errorFor("KeyThrottled"));
    call.noteRead(valueOf(version));
    return {};
}

int pushVersion(lua_State* L, World& world, const VersionPointer& version, bool isOrdered)
{
    static const Class& keyInfo = simulatedClasses()["DataStoreKeyInfo"];
    pushStored(L, valueOf(version));
    if (isOrdered)
        return 1;
    if (valueOf(version).empty())
        return 1 + giveNil(L);

    Instance& info = world.make(keyInfo, std::string(keyInfo.name()));
    info.state.get<VersionPointer>() = version;
    return 1 + give(L, &info);
}

std::string metadataOf(Instance& options)
{
    return options.state.get<OptionsMetadata>().json;
}

std::optional<int64_t> orderedValueAt(lua_State* L, int index)
{
    double number = lua_tonumber(L, index);
    if (lua_type(L, index) != LUA_TNUMBER || number != std::floor(number) || std::abs(number) >= 0x1p63)
        return std::nullopt;
    return static_cast<int64_t>(number);
}

Result<std::string> encodeForStore(lua_State* L, int index, const Universe& universe, bool isOrdered)
{
    if (isOrdered)
    {
        std::optional<int64_t> number = orderedValueAt(L, index);
        if (!number)
            return fail(
                "103: Can't allow {} in DataStore. An ordered store holds integers.",
                lua_isnumber(L, index) ? "this value" : luaL_typename(L, index)
            );
        return std::to_string(*number);
    }
    size_t limit = universe.settings.valueSize;
    Result<std::string> json = encodeValue(L, index, {.maxBytes = limit});
    if (!json)
        return fail("104: Can't store {} in DataStore.", json.error().message);
    if (json->size() > limit)
        return fail("105: Serialized value exceeds {} limit.", limit);
    return json;
}

int peekStored(lua_State* L, Universe& universe)
{
    Address address = addressAt(L, universe, 4);
    auto& standard = universe.state.get<DataBackend>().standard;
    if (auto found = standard.find(checkText(L, 2)); !address.store && found != standard.end())
        address.store = &found->second;
    bool exists = address.store && address.store->entries.contains(address.path);
    pushStored(L, exists ? valueOf(address.store->entries[address.path].latest) : "");
    return 1;
}

int putStored(lua_State* L, Universe& universe)
{
    luaL_checkany(L, 4);
    Address address = addressAt(L, universe, 5);
    Store& store = address.store ? *address.store
                                 : universe.state.get<DataBackend>().open(false, std::string(checkText(L, 2)), "");
    Result<std::string> json = lua_isnil(L, 4) ? "" : encodeForStore(L, 4, universe, store.isOrdered);
    if (!json)
        raise(L, json.error().message);
    Entry& entry = store.entries[address.path];
    if (Moment* moment =
            universe.note(universe.director, format("put {}/{}", checkText(L, 2), checkText(L, 3)), L, *json))
    {
        moment->detail = describeChange(valueOf(entry.latest), *json);
        moment->isWrite = true;
    }
    store.write(entry, address.path, {*json}, unixMsAt(universe.schedule.now()));
    universe.charge(entry.takeGrowth());
    return 0;
}

void addDataStores(Behaviours& all)
{
    all.push_back({
        .className = "DataStoreService",
        .methods = {
            {"GetDataStore", serviceMethod<getStore<false>>},
            {"GetOrderedDataStore", serviceMethod<getStore<true>>},
            {"GetGlobalDataStore", getGlobalStore},
            {"GetRequestBudgetForRequestType", getRequestBudget},
            {"SetRateLimitForRequestType", setRateLimit},
            {"ListDataStoresAsync", listDataStores}
        },
    });
    all.push_back({.className = "GlobalDataStore", .methods = dataKeyMethods()});
    all.push_back({.className = "DataStore", .methods = standardQueryMethods()});
    all.push_back({.className = "OrderedDataStore", .methods = orderedQueryMethods()});
    all.push_back({
        .className = "DataStoreKeyInfo",
        .methods =
            {{"GetUserIds", getHeldTable<&Contents::userIds>}, {"GetMetadata", getHeldTable<&Contents::metadata>}},
        .properties = {
            {"Version", [](lua_State* /*L*/, Instance& keyInfo) { return Value(versionOf(keyInfo).id()); }},
            {"CreatedTime", getTime<&Version::keyCreatedMs>},
            {"UpdatedTime", getTime<&Version::writtenMs>}
        },
    });
    all.push_back({
        .className = "DataStoreOptions",
        .methods = {{"SetExperimentalFeatures", setExperimentalFeatures}},
        .firstValues = {{"AllScopes", false}},
        .madeIn = Reach::BesideSimulator,
    });
    all.push_back(
        {.className = "DataStoreGetOptions", .firstValues = {{"UseCache", true}}, .madeIn = Reach::BesideSimulator}
    );
    for (std::string_view className : {"DataStoreSetOptions", "DataStoreIncrementOptions"})
        all.push_back({
            .className = className,
            .methods =
                {{"GetMetadata", [](lua_State* L) { return giveTable(L, metadataOf(Instance::self(L))); }},
                 {"SetMetadata", serviceMethod<setMetadata>}},
            .madeIn = Reach::BesideSimulator,
        });
    addPages(all);
}

} // namespace mohs
