#include "sim/services/data_store.h"

#include "roblox/enums.h"
#include "sim/services/pages.h"
#include "sim/value_json.h"

#include <cmath>

// Versions, listings and sorted pages. None of them is cached.
namespace mohs
{

namespace
{

using Answer = Call::Answer;

constexpr size_t kMaxKeysScanned = 512;
constexpr int kMaxBatch = 100;
constexpr std::string_view kCursorMark = "after:";

void chargeList(Call& call)
{
    chargeBudget(call, Access::List);
}

/// Zero asks for the usual size.
size_t pageSizeAt(lua_State* L, int index, int usual)
{
    int size = luaL_optinteger(L, index, 0);
    return static_cast<size_t>(size > 0 ? size : usual);
}

/// The first of `all` that starts with `prefix` and follows the cursor.
template<typename Map>
Result<typename Map::iterator> resumeAt(Map& all, const std::string& prefix, std::string_view cursor)
{
    if (!cursor.empty() && !cursor.starts_with(kCursorMark))
        return fail("{}", errorFor("InvalidExclusiveStartKey"));
    std::string_view last = cursor.substr(std::min(cursor.size(), kCursorMark.size()));
    return cursor.empty() || last < prefix ? all.lower_bound(prefix) : all.upper_bound(last);
}

using Fields = std::vector<std::pair<std::string_view, Value>>;

Page::Item instanceItem(std::string_view className, Fields fields)
{
    return [className, fields = std::move(fields)](lua_State* L, World& world)
    {
        Instance& item = world.make(className);
        for (const auto& [name, value] : fields)
            item.with(name, value);
        item.push(L);
    };
}

/// Runs `find` on the key's versions, oldest first, and answers with the one that it gives.
int readVersion(
    lua_State* L,
    const StoreHandle& handle,
    const Method& method,
    const std::string& key,
    std::function<Result<VersionPointer>(Entry&)> find
)
{
    std::shared_ptr<Call> call = Call::begin(L, *handle.server, handle.targetOf(method, key));
    chargeBudget(*call, Access::Read);
    auto serve = [&handle, key, find = std::move(find)](Call& served, lua_State* /*L*/) -> Result<Answer>
    {
        Entry& entry = handle.store->entries[handle.pathOf(key)];
        entry.dropExpired(unixMsAt(served.universe.schedule.now()));
        MOHS_TRY(VersionPointer version, find(entry));
        MOHS_CHECK(serveRead(served, entry, version));
        return [version](Call& answered, lua_State* running)
        { return pushVersion(running, answered.server.tree, version, false); };
    };
    return call->run(L, serve);
}

Result<int> getVersion(lua_State* L)
{
    StoreHandle& handle = StoreHandle::self(L, "DataStore");
    MOHS_TRY(std::string key, handle.keyAt(L, 2));
    auto find = [id = std::string(checkText(L, 3))](Entry& entry) -> Result<VersionPointer>
    {
        std::optional<uint64_t> revision = Version::revisionOf(id);
        if (!revision || !entry.latest || *revision > entry.latest->revision)
            return fail("502: API Services rejected the request with error: the version is not valid.");
        auto found = std::ranges::find(entry.versions, id, &Version::id);
        return found == entry.versions.end() ? nullptr : *found;
    };
    return readVersion(L, handle, method("getVersion"), key, find);
}

Result<int> getVersionAtTime(lua_State* L)
{
    StoreHandle& handle = StoreHandle::self(L, "DataStore");
    MOHS_TRY(std::string key, handle.keyAt(L, 2));
    double moment = luaL_checknumber(L, 3);
    if (!(moment > 0 &&
          moment <= static_cast<double>(unixMsAt(handle.server->universe.schedule.now() + (10 * kMinute)))))
        return fail("{}", errorFor("InvalidTimestamp"));
    auto find = [moment](Entry& entry) -> Result<VersionPointer>
    {
        auto later = std::ranges::upper_bound(entry.versions, static_cast<int64_t>(moment), {}, &Version::writtenMs);
        return later == entry.versions.begin() ? nullptr : *(later - 1);
    };
    return readVersion(L, handle, method("getVersionAtTime"), key, find);
}

Result<int> listVersions(lua_State* L)
{
    StoreHandle& handle = StoreHandle::self(L, "DataStore");
    MOHS_TRY(std::string key, handle.keyAt(L, 2));
    bool descends = !lua_isnoneornil(L, 3) && checkEnumItem(L, 3, "SortDirection").name == "Descending";
    double earliest = luaL_optnumber(L, 4, 0);
    double latest = luaL_optnumber(L, 5, 0);
    auto fetch = [&handle, key, descends, earliest, latest, size = pageSizeAt(L, 6, 1024)](const std::string& cursor)
    {
        Entry& entry = handle.store->entries[handle.pathOf(key)];
        entry.dropExpired(unixMsAt(handle.server->universe.schedule.now()));
        std::optional<uint64_t> last = Version::revisionOf(cursor);
        Page page;
        std::string lastId;
        for (size_t i = 0; i < entry.versions.size(); ++i)
        {
            const Version& version = *entry.versions[descends ? entry.versions.size() - 1 - i : i];
            auto time = static_cast<double>(version.writtenMs);
            if (time < earliest || (latest > 0 && time > latest) ||
                (last && (descends ? version.revision >= *last : version.revision <= *last)))
                continue;
            if (page.items.size() == size)
            {
                page.nextCursor = lastId;
                break;
            }
            lastId = version.id();
            page.items.push_back(instanceItem(
                "DataStoreObjectVersionInfo",
                {{"Version", lastId}, {"CreatedTime", time}, {"IsDeleted", version.value.empty()}}
            ));
        }
        return Result<Page>(std::move(page));
    };
    return startListing(
        L, *handle.server, {"DataStoreVersionPages", handle.targetOf(method("listVersions"), key), fetch, chargeList}
    );
}

/// A page of the entries of `all` that start with `prefix`. `itemOf` says whether one exists, and
/// gives its item unless it is left out.
template<typename Map, typename ItemOf>
Result<Page> pageOf(Map& all, const std::string& prefix, const std::string& cursor, size_t size, const ItemOf& itemOf)
{
    MOHS_TRY(auto entry, resumeAt(all, prefix, cursor));
    Page page;
    std::string_view last;
    for (size_t scanned = 0; entry != all.end() && entry->first.starts_with(prefix); ++entry)
    {
        auto [exists, item] = itemOf(entry->first, entry->second);
        if (!exists)
            continue;
        if (page.items.size() == size || scanned++ == std::max(size, kMaxKeysScanned))
        {
            page.nextCursor = format("{}{}", kCursorMark, last);
            break;
        }
        last = entry->first;
        if (item)
            page.items.push_back(std::move(item));
    }
    return page;
}

int listKeys(lua_State* L)
{
    StoreHandle& handle = StoreHandle::self(L, "DataStore");
    auto itemOf = [&handle, excludesDeleted = lua_toboolean(L, 5)](const std::string& path, Entry& entry)
    {
        entry.dropExpired(unixMsAt(handle.server->universe.schedule.now()));
        bool isShown = !excludesDeleted || !valueOf(entry.latest).empty();
        std::string name = path.substr(handle.pathOf("").size());
        return std::pair(
            !entry.versions.empty(), isShown ? instanceItem("DataStoreKey", {{"KeyName", name}}) : nullptr
        );
    };
    auto fetch = [&handle, itemOf, prefix = handle.pathOf(luaL_optstring(L, 2, "")), size = pageSizeAt(L, 3, 50)](
                     const std::string& cursor
                 ) { return pageOf(handle.store->entries, prefix, cursor, size, itemOf); };
    return startListing(
        L,
        *handle.server,
        {"DataStoreKeyPages", handle.targetOf(method("listKeys")), fetch, chargeList, luaL_optstring(L, 4, "")}
    );
}

Result<int64_t> boundAt(lua_State* L, int index, std::string_view name, int64_t none)
{
    if (lua_isnoneornil(L, index))
        return none;
    std::optional<int64_t> bound = orderedValueAt(L, index);
    if (!bound)
        return fail("106: {} must be an integer.", name);
    return *bound;
}

Result<int> getSorted(lua_State* L)
{
    StoreHandle& handle = StoreHandle::self(L, "OrderedDataStore");
    bool ascends = luaL_checkboolean(L, 2);
    int size = luaL_optinteger(L, 3, 50);
    MOHS_TRY(int64_t least, boundAt(L, 4, "MinValue", INT64_MIN));
    MOHS_TRY(int64_t most, boundAt(L, 5, "MaxValue", INT64_MAX - 1));
    if (size < 1 || size > kMaxBatch || most < least)
        return fail("{}", errorFor(most < least ? "107" : "106"));

    auto fetch = [&ranking = handle.store->ranking, ascends, size, least, most](const std::string& cursor)
    {
        auto low = ranking.lower_bound({least, ""});
        auto high = ranking.lower_bound({most + 1, ""});
        if (size_t space = cursor.find(' '); space != std::string::npos)
        {
            std::pair last(*parseInteger(cursor.substr(0, space)), cursor.substr(space + 1));
            if (ascends)
                low = ranking.upper_bound(last);
            else
                high = ranking.lower_bound(last);
        }
        Page page;
        for (int count = 1; low != high && count <= size; ++count)
        {
            const auto& [value, key] = ascends ? *low++ : *--high;
            page.items.push_back(keyAndValue(key, std::to_string(value)));
            if (count == size && low != high)
                page.nextCursor = format("{} {}", value, key);
        }
        return Result<Page>(std::move(page));
    };
    return startListing(L, *handle.server, {"DataStorePages", handle.targetOf(method("getSorted")), fetch, chargeList});
}

Result<int> batchGet(lua_State* L)
{
    StoreHandle& handle = StoreHandle::self(L, "GlobalDataStore");
    luaL_checktype(L, 2, LUA_TTABLE);
    int count = lua_objlen(L, 2);
    if (!handle.store->isOrdered || count < 1 || count > kMaxBatch)
        return fail("BatchGetAsync takes from 1 to {} keys of an ordered data store", kMaxBatch);
    Strings keys;
    for (int i = 1; i <= count; ++i, lua_pop(L, 1))
    {
        lua_rawgeti(L, 2, i);
        MOHS_TRY(keys.emplace_back(), handle.keyAt(L, -1));
    }

    std::shared_ptr<Call> call = Call::begin(L, *handle.server, handle.targetOf(method("batchGet")));
    chargeBudget(*call, Access::Read, count);
    auto serve = [&handle, keys](Call& served, lua_State* /*L*/) -> Result<Answer>
    {
        Json::Object found;
        for (const std::string& key : keys)
            if (std::optional<int64_t> value = parseInteger(valueOf(handle.store->entries[key].latest)))
                found.emplace_back(key, Json::Object{{"value", static_cast<double>(*value)}});
        served.note(format("reads {}", counted(found.size(), "key")));
        return [values = Json(std::move(found))](Call& /*call*/, lua_State* running)
        {
            pushJson(running, values);
            return 1;
        };
    };
    return call->run(L, serve);
}

} // namespace

int listDataStores(lua_State* L)
{
    Server& server = Server::ofSelf(L, "DataStoreService");
    auto itemOf = [](const std::string& name, const Store& store)
    {
        Fields fields = {
            {"DataStoreName", name},
            {"CreatedTime", static_cast<double>(store.createdMs)},
            {"UpdatedTime", static_cast<double>(store.updatedMs)}
        };
        return std::pair(store.createdMs != 0 && !name.empty(), instanceItem("DataStoreInfo", std::move(fields)));
    };
    auto fetch = [&server, itemOf, prefix = std::string(luaL_optstring(L, 2, "")), size = pageSizeAt(L, 3, 32)](
                     const std::string& cursor
                 ) { return pageOf(server.universe.state.get<DataBackend>().standard, prefix, cursor, size, itemOf); };
    return startListing(
        L,
        server,
        {"DataStoreListingPages",
         {Service::DataStore, method("listDataStores")},
         fetch,
         chargeList,
         luaL_optstring(L, 4, "")}
    );
}

std::vector<MethodCode> standardQueryMethods()
{
    return {
        {"GetVersionAsync", serviceMethod<getVersion>},
        {"GetVersionAtTimeAsync", serviceMethod<getVersionAtTime>},
        {"ListVersionsAsync", serviceMethod<listVersions>},
        {"ListKeysAsync", listKeys},
        {"BatchGetAsync", serviceMethod<batchGet>},
    };
}

std::vector<MethodCode> orderedQueryMethods()
{
    return {{"GetSortedAsync", serviceMethod<getSorted>}, {"BatchGetAsync", serviceMethod<batchGet>}};
}

} // namespace mohs
