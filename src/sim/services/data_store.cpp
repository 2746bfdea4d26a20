#include "sim/services/data_store.h"

#include "sim/record.h"
#include "sim/services/pages.h"
#include "sim/services/services.h"
#include "sim/table_reader.h"
#include "sim/value_json.h"

#include <cmath>

namespace mohs
{

namespace
{

using Handles = std::map<std::tuple<bool, std::string, std::string>, Object*>;

int pushHandle(lua_State* L, Server& server, bool isOrdered, const std::string& name, const std::string& scope)
{
    Object*& object = server.state.get<Handles>()[{isOrdered, name, scope}];
    if (!object)
    {
        object = &server.make(isOrdered ? "OrderedDataStore" : "DataStore", name);
        object->state.get<StoreHandle>() = {
            &server, &server.universe.state.get<DataBackend>().open(isOrdered, name, scope), name, scope
        };
    }
    object->push(L);
    return 1;
}

template<bool IsOrdered>
Result<int> getStore(lua_State* L)
{
    Server& server = Server::ofSelf(L, "DataStoreService");
    size_t limit = server.universe.settings.nameLength;
    bool hasAllScopes =
        !IsOrdered && !lua_isnoneornil(L, 4) && Record::at(L, 4, *findClass("DataStoreOptions")).flag("AllScopes");
    std::string name(checkText(L, 2));
    std::string scope(lua_isnoneornil(L, 3) ? "global" : checkText(L, 3));
    if (name.empty() || name.size() > limit)
        return fail("DataStore name {}", name.empty() ? "can't be empty string" : "is too long");
    if (hasAllScopes && !scope.empty())
        return fail("DataStore scope should be an empty string when AllScopes is set to true");
    if ((scope.empty() && !hasAllScopes) || scope.size() > limit)
        return fail("DataStore scope {}", scope.empty() ? "can't be empty string" : "is too long");
    return pushHandle(L, server, IsOrdered, name, scope);
}

int getGlobalStore(lua_State* L)
{
    return pushHandle(L, Server::ofSelf(L, "DataStoreService"), false, "", "u");
}

/// Gives a fresh copy of a table that the record holds as JSON.
int pushHeldTable(lua_State* L, const char* field)
{
    std::string json = Record::called(L).text(field);
    pushStored(L, json.empty() ? "[]" : json);
    return 1;
}

int getMetadata(lua_State* L)
{
    return pushHeldTable(L, "__metadata");
}

Result<int> setMetadata(lua_State* L)
{
    Record options = Record::called(L);
    Result<std::string> json = encodeValue(L, 2, {.maxBytes = 1 << 20});
    if (!lua_istable(L, 2) || !json)
        return fail("513: Attribute metadata format is invalid.");
    options.set("__metadata", *json);
    return 0;
}

Class writeOptionsClass(std::string_view name)
{
    return {
        .name = name,
        .methods = {{"GetMetadata", getMetadata}, {"SetMetadata", serviceMethod<setMetadata>}},
        .made = Class::Made::AsRecord
    };
}

Class storeClass(std::string_view name, const std::vector<luaL_Reg>& queries)
{
    Class type{.name = name, .bases = {"GlobalDataStore"}, .methods = dataKeyMethods(), .isWhollyKnown = true};
    type.methods.insert(type.methods.end(), queries.begin(), queries.end());
    type.methods.push_back({"OnUpdate", unsimulatedMethod});
    return type;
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
    auto& handle = Object::self(L, className).state.get<StoreHandle>();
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
        !entry.reads.admit(call.universe.clock.now(), valueOf(version).size(), kReadKbPerMinute))
        return fail("{}", errorFor("KeyThrottled"));
    call.noteRead(valueOf(version));
    return {};
}

int pushVersion(lua_State* L, const VersionPointer& version, bool isOrdered)
{
    static const Class& keyInfo = *findClass("DataStoreKeyInfo");
    pushStored(L, valueOf(version));
    if (isOrdered)
        return 1;
    if (valueOf(version).empty())
        return lua_pushnil(L), 2;

    Record(L, keyInfo)
        .set("Version", version->id())
        .set("CreatedTime", static_cast<double>(version->keyCreatedMs))
        .set("UpdatedTime", static_cast<double>(version->writtenMs))
        .set("__userIds", version->userIds)
        .set("__metadata", version->metadata);
    return 2;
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
    store.write(entry, address.path, {*json}, unixMsAt(universe.clock.now()));
    return 0;
}

std::vector<Class> dataStoreClasses()
{
    return {
        {.name = "DataStoreService",
         .methods =
             {{"GetDataStore", serviceMethod<getStore<false>>},
              {"GetOrderedDataStore", serviceMethod<getStore<true>>},
              {"GetGlobalDataStore", getGlobalStore},
              {"GetRequestBudgetForRequestType", getRequestBudget},
              {"SetRateLimitForRequestType", setRateLimit},
              {"ListDataStoresAsync", listDataStores}},
         .isWhollyKnown = true,
         .isService = true},
        storeClass("DataStore", standardQueryMethods()),
        storeClass("OrderedDataStore", orderedQueryMethods()),
        {.name = "DataStoreKeyInfo",
         .methods =
             {{"GetUserIds", [](lua_State* L) { return pushHeldTable(L, "__userIds"); }},
              {"GetMetadata", getMetadata}}},
        {.name = "DataStoreOptions",
         .methods = {{"SetExperimentalFeatures", [](lua_State* L) { return luaL_checktype(L, 2, LUA_TTABLE), 0; }}},
         .settable = {{"AllScopes", false}},
         .made = Class::Made::AsRecord},
        {.name = "DataStoreGetOptions", .settable = {{"UseCache", true}}, .made = Class::Made::AsRecord},
        writeOptionsClass("DataStoreSetOptions"),
        writeOptionsClass("DataStoreIncrementOptions"),
        {.name = "DataStoreKey"},
        {.name = "DataStoreInfo"},
        {.name = "DataStoreObjectVersionInfo"},
        pagesClass("DataStorePages"),
        pagesClass("DataStoreKeyPages"),
        pagesClass("DataStoreListingPages"),
        pagesClass("DataStoreVersionPages"),
    };
}

} // namespace mohs
