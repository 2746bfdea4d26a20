#include "sim/services/memory_store.h"

#include "platform/hash.h"
#include "roblox/enums.h"
#include "sim/services/pages.h"
#include "sim/table_reader.h"
#include "sim/value_json.h"

#include <cmath>

namespace mohs
{

namespace
{

using Answer = Call::Answer;

constexpr size_t kMaxKeyLength = 128;
constexpr int kMaxCount = 200;
constexpr int kMaxUpdateAttempts = 30;

/// A hash map lists its items in no order that a script could rely on.
Rank rankIn(const MemoryHandle& handle, const Json& sortKey, const std::string& key)
{
    return Rank::of(
        handle.service == Service::HashMap ? Json(static_cast<double>(stableHash(key) >> 32)) : sortKey, key
    );
}

Result<std::string> keyAt(lua_State* L, int index)
{
    std::string_view key = checkText(L, index);
    if (key.empty() || key.size() > kMaxKeyLength)
        return fail("InvalidRequest: A key must have from 1 to {} characters.", kMaxKeyLength);
    return std::string(key);
}

Result<Json> sortKeyAt(lua_State* L, int index)
{
    bool isNumber = lua_type(L, index) == LUA_TNUMBER && std::isfinite(lua_tonumber(L, index));
    bool isText = lua_type(L, index) == LUA_TSTRING && checkText(L, index).size() <= kMaxKeyLength;
    if (!isNumber && !isText && !lua_isnoneornil(L, index))
        return fail(
            "InvalidSortKey: A sort key must be a number, or a string of at most {} characters.", kMaxKeyLength
        );
    if (isText)
        return std::string(checkText(L, index));
    return isNumber ? Json(lua_tonumber(L, index)) : Json();
}

/// From a value and, for a sorted map, the sort key at `sortKeyIndex`.
Result<Item> itemAt(lua_State* L, const MemoryHandle& handle, const std::string& key, int index, int sortKeyIndex)
{
    MOHS_TRY(std::string value, encodeForMemory(L, index));
    MOHS_TRY(Json sortKey, handle.service == Service::SortedMap ? sortKeyAt(L, sortKeyIndex) : Json());
    return Item{std::move(value), rankIn(handle, sortKey, key)};
}

int pushItem(lua_State* L, const MemoryHandle& handle, const Item& item)
{
    pushStored(L, item.value);
    if (handle.service == Service::HashMap)
        return 1;
    pushJson(L, item.rank.sortKey());
    return 2;
}

Answer answerWith(const MemoryHandle& handle, const Item& item)
{
    return [&handle, item](Call& /*call*/, lua_State* L) { return pushItem(L, handle, item); };
}

std::shared_ptr<Call> beginCall(lua_State* L, const MemoryHandle& handle, const Method& method, const std::string& key)
{
    std::shared_ptr<Call> call = Call::begin(L, *handle.server, handle.targetOf(method, key));
    call->writeAsAnother = [&handle](Call& served, lua_State* running, const Call::Rewrite& rewrite)
    {
        handle.backend().dropExpired(handle.now());
        Item old = handle.structure->find(served.target.key);
        pushStored(running, old.value);
        if (!rewrite(running))
            return;
        if (lua_isnil(running, -1))
            return handle.erase(served, running, served.target.key);
        Ticks life = old.revision ? old.expiresAt - handle.now() : 24 * kHour;
        auto put = [&](std::string value)
        {
            return handle.put(
                served, running, {std::move(value), rankIn(handle, old.rank.sortKey(), served.target.key)}, life
            );
        };
        if (Result<> written = encodeForMemory(running, -1).and_then(put); !written)
            raiseBare(running, format("foreignWrite gave what cannot be stored: {}", written.error().message));
    };
    return call;
}

Result<int> get(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    MOHS_TRY(std::string key, keyAt(L, 2));
    auto serve = [&handle](Call& call, lua_State* /*L*/) -> Result<Answer>
    {
        MOHS_CHECK(handle.admit());
        const Item& item = handle.structure->find(call.target.key);
        call.noteRead(item.value);
        return answerWith(handle, item);
    };
    return beginCall(L, handle, method("get"), key)->run(L, serve);
}

Result<int> set(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    MOHS_TRY(std::string key, keyAt(L, 2));
    MOHS_TRY(Item item, itemAt(L, handle, key, 3, 5));
    MOHS_TRY(Ticks life, expirationAt(L, 4));
    auto serve = [&handle, item, life](Call& call, lua_State* running) -> Result<Answer>
    {
        MOHS_CHECK(handle.admit());
        bool overwrites = handle.structure->items.contains(call.target.key);
        MOHS_CHECK(handle.put(call, running, item, life));
        return [overwrites](Call& /*call*/, lua_State* answering) { return give(answering, overwrites); };
    };
    return beginCall(L, handle, method("set"), key)->run(L, serve);
}

Result<int> removeKey(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    MOHS_TRY(std::string key, keyAt(L, 2));
    auto serve = [&handle](Call& call, lua_State* running) -> Result<Answer>
    {
        MOHS_CHECK(handle.admit());
        handle.erase(call, running, call.target.key);
        return answerNothing();
    };
    return beginCall(L, handle, method("remove"), key)->run(L, serve);
}

/// Runs the callback on `seen`, and sends its result to be written if the item is still the same.
Answer transform(const MemoryHandle& handle, const Item& seen, Ticks life, int attempt)
{
    return [&handle, seen, life, attempt](Call& call, lua_State* L) -> Result<int>
    {
        call.pushKept(L);
        lua_State* thread = call.server.runAtOnce(L, pushItem(L, handle, seen));
        if (lua_status(thread) != LUA_OK)
            return fail("TransformCallbackFailed: {}", describeError(L, thread).message);
        if (lua_isnoneornil(thread, 1))
            return pushItem(L, handle, {});

        MOHS_TRY(Item item, itemAt(thread, handle, call.target.key, 1, 2));
        call.send(
            [&handle, item, revision = seen.revision, life, attempt](Call& served, lua_State* running) -> Result<Answer>
            {
                // The read has paid for the first write. Only a hash map's cost is stated to grow past that.
                if (attempt > 1 && handle.service == Service::HashMap)
                {
                    MOHS_CHECK(handle.admit());
                }
                handle.backend().dropExpired(handle.now());
                const Item& latest = handle.structure->find(served.target.key);
                if (latest.revision != revision && attempt == kMaxUpdateAttempts)
                    return fail("UpdateConflict: Exceeded the maximum number of retries.");
                if (latest.revision != revision)
                {
                    served.noteRead(latest.value, "conflicts, and reads");
                    return transform(handle, latest, life, attempt + 1);
                }
                MOHS_CHECK(handle.put(served, running, item, life));
                return answerWith(handle, item);
            }
        );
        return Call::kGoesOn;
    };
}

Result<int> update(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    MOHS_TRY(std::string key, keyAt(L, 2));
    luaL_checktype(L, 3, LUA_TFUNCTION);
    MOHS_TRY(Ticks life, expirationAt(L, 4));
    std::shared_ptr<Call> call = beginCall(L, handle, method("update"), key);
    call->keep(L, 3);
    auto serve = [&handle, life](Call& served, lua_State* /*L*/) -> Result<Answer>
    {
        MOHS_CHECK(handle.admit());
        handle.charge(handle.service == Service::HashMap ? 2 : 1);
        const Item& item = handle.structure->find(served.target.key);
        served.noteRead(item.value);
        return transform(handle, item, life, 1);
    };
    return call->run(L, serve);
}

Result<int> listItems(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    MOHS_TRY(size_t count, countAt(L, 2, kMaxCount));
    auto fetch = [&handle, count](const std::string& cursor) -> Result<Page>
    {
        MOHS_CHECK(handle.admit());
        const std::set<Rank>& order = handle.structure->order;
        Page page;
        for (auto rank = cursor.empty() ? order.begin() : order.upper_bound(rankIn(handle, {}, cursor));
             rank != order.end() && page.items.size() < count;
             ++rank)
        {
            page.items.push_back(keyAndValue(rank->key, handle.structure->find(rank->key).value));
            page.nextCursor = std::next(rank) == order.end() ? "" : rank->key;
        }
        handle.charge(1 + page.items.size());
        return page;
    };
    return startListing(L, *handle.server, {"MemoryStoreHashMapPages", handle.targetOf(method("list")), fetch});
}

/// A bound without a key shuts out all items of its sort key.
Result<std::optional<Rank>> boundAt(lua_State* L, int index, bool isLower)
{
    if (lua_isnoneornil(L, index))
        return std::nullopt;
    if (lua_type(L, index) == LUA_TSTRING)
        return Rank::of({}, std::string(checkText(L, index)));
    TableReader bound(L, index, "the bound", {"key", "sortKey"});
    std::optional<std::string> key = bound.text("key");
    std::ignore = bound.push("sortKey");
    MOHS_TRY(Json sortKey, sortKeyAt(L, lua_gettop(L)));
    if (!key && sortKey.isNull())
        return std::nullopt;
    return Rank::of(sortKey, key.value_or(std::string(isLower ? kMaxKeyLength + 1 : 0, '\xFF')));
}

Result<int> getRange(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    bool ascends = checkEnumItem(L, 2, "SortDirection").name == "Ascending";
    MOHS_TRY(size_t count, countAt(L, 3, kMaxCount));
    lua_settop(L, 5);
    MOHS_TRY(std::optional<Rank> lower, boundAt(L, 4, true));
    MOHS_TRY(std::optional<Rank> upper, boundAt(L, 5, false));
    auto serve = [&handle, ascends, count, lower, upper](Call& call, lua_State* /*L*/) -> Result<Answer>
    {
        MOHS_CHECK(handle.admit());
        const std::set<Rank>& order = handle.structure->order;
        auto low = lower ? order.upper_bound(*lower) : order.begin();
        auto high = upper ? order.lower_bound(*upper) : order.end();
        Page page;
        while (low != high && page.items.size() < count && !(lower && upper && *upper <= *lower))
        {
            const Rank& rank = ascends ? *low++ : *--high;
            page.items.push_back(keyAndValue(rank.key, handle.structure->find(rank.key).value, rank.sortKey()));
        }
        handle.charge(page.items.size());
        call.note(format("lists {}", counted(page.items.size(), "item")));
        return [page = std::move(page)](Call& answered, lua_State* running)
        {
            page.push(running, answered.server.tree);
            return 1;
        };
    };
    return Call::begin(L, *handle.server, handle.targetOf(method("getRange")))->run(L, serve);
}

std::vector<MethodCode> mapMethodsWith(std::initializer_list<MethodCode> others)
{
    std::vector<MethodCode> methods = {
        {"GetAsync", serviceMethod<get>},
        {"SetAsync", serviceMethod<set>},
        {"UpdateAsync", serviceMethod<update>},
        {"RemoveAsync", serviceMethod<removeKey>},
    };
    methods.insert(methods.end(), others);
    return methods;
}

} // namespace

std::vector<MethodCode> hashMapMethods()
{
    return mapMethodsWith({{"ListItemsAsync", serviceMethod<listItems>}});
}

std::vector<MethodCode> sortedMapMethods()
{
    return mapMethodsWith({{"GetRangeAsync", serviceMethod<getRange>}, {"GetSizeAsync", getMemorySize}});
}

} // namespace mohs
