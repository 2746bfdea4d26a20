#include "sim/services/data_store.h"

#include "sim/value_json.h"

#include <cmath>

// The methods that read or write the present value of one key.
namespace mohs
{

namespace
{

using Answer = Call::Answer;

constexpr size_t kWriteKbPerMinute = size_t{4} * 1024;
constexpr int kMaxUserIds = 4;

/// One key, as the steps of a call see it.
struct Key
{
    StoreHandle* handle;
    std::string name;
    std::string path = handle->pathOf(name);

    static Result<Key> from(lua_State* L)
    {
        StoreHandle& handle = StoreHandle::self(L, "GlobalDataStore");
        MOHS_TRY(std::string name, handle.keyAt(L, 2));
        return Key{&handle, std::move(name)};
    }

    [[nodiscard]] Universe& universe() const { return handle->server->universe; }
    [[nodiscard]] bool isOrdered() const { return handle->store->isOrdered; }
    [[nodiscard]] Entry& entry() const { return handle->store->entries[path]; }

    [[nodiscard]] Result<VersionPointer> read(Call& call) const
    {
        Entry& stored = entry();
        MOHS_CHECK(serveRead(call, stored, stored.latest));
        return stored.latest;
    }

    Result<VersionPointer> write(Call& call, lua_State* L, Contents contents) const
    {
        Entry& stored = entry();
        if (universe().settings.limitsKeyThroughput &&
            !stored.writes.admit(universe().schedule.now(), contents.value.size(), kWriteKbPerMinute))
            return fail("{}", errorFor("KeyThrottled"));
        VersionPointer old = stored.latest;
        VersionPointer written =
            handle->store->write(stored, path, std::move(contents), unixMsAt(universe().schedule.now()));
        universe().charge(stored.takeGrowth());
        call.noteWrite(L, valueOf(old), written->value);
        return written;
    }

    void remember(const VersionPointer& version) const
    {
        StoreHandle::Cached& cached = handle->cache[name];
        // Replies can overtake each other, and a server does not go back on what it has seen.
        if (!cached.version || (version && version->revision >= cached.version->revision))
            cached.version = version;
        cached.until = universe().schedule.now() + universe().settings.cacheTime;
    }

    [[nodiscard]] std::optional<VersionPointer> recall() const
    {
        auto cached = handle->cache.find(name);
        bool isFresh = cached != handle->cache.end() && universe().schedule.now() < cached->second.until;
        return isFresh ? std::optional(cached->second.version) : std::nullopt;
    }

    int push(lua_State* L, const VersionPointer& version) const
    {
        return pushVersion(L, handle->server->tree, version, isOrdered());
    }

    /// Caches `version`, and returns `shown`.
    [[nodiscard]] Answer answerWith(const VersionPointer& version, const VersionPointer& shown) const
    {
        return [key = *this, version, shown](Call& /*call*/, lua_State* L)
        {
            key.remember(version);
            return key.push(L, shown);
        };
    }

    std::shared_ptr<Call> beginCall(lua_State* L, const Method& method, Access access) const
    {
        std::shared_ptr<Call> call = Call::begin(L, *handle->server, handle->targetOf(method, name));
        chargeBudget(*call, access);
        if (call->fault.kind == Fault::Kind::ForeignWrite)
            call->writeAsAnother = std::bind_front(&Key::writeAsAnother, *this);
        return call;
    }

    void writeAsAnother(Call& call, lua_State* L, const Call::Rewrite& rewrite) const
    {
        VersionPointer old = entry().latest;
        pushStored(L, valueOf(old));
        if (!rewrite(L))
            return;
        Result<std::string> json = lua_isnil(L, -1) ? "" : encodeForStore(L, -1, universe(), isOrdered());
        if (!json)
            raiseBare(L, format("foreignWrite gave what cannot be stored: {}", json.error().message));
        std::ignore = write(call, L, {*json, old ? old->userIds : "", old ? old->metadata : ""});
    }
};

Result<std::string> encodeUserIds(lua_State* L, int index)
{
    if (lua_isnoneornil(L, index))
        return "";
    Result<std::string> json = encodeValue(L, index, {.maxBytes = 1024});
    if (lua_istable(L, index) && lua_objlen(L, index) > kMaxUserIds)
        return fail("512: UserID size exceeds {} limit.", kMaxUserIds);
    Json ids = json.and_then(parseJson).value_or(Json());
    if (!ids.array() || !std::ranges::all_of(ids.items(), &Json::number))
        return fail("513: Attribute userId format is invalid.");
    return json;
}

Result<std::string> checkMetadata(std::string json)
{
    if (json.size() > 300)
        return fail("511: Metadata attribute size exceeds 300 limit.");
    Json metadata = json.empty() ? Json() : parseJson(json).value_or(Json());
    for (const auto& [name, value] : metadata.members())
        if (name.size() > 50 || value.text().size() > 250)
            return fail("511: Metadata attribute size exceeds {} limit.", name.size() > 50 ? 50 : 250);
    return json;
}

/// The user ids and the options that follow the value of SetAsync or the delta of IncrementAsync.
Result<Contents> attributesAt(lua_State* L, const Key& key, std::string_view optionsClass)
{
    Contents contents;
    if (key.isOrdered())
        return contents;
    MOHS_TRY(contents.userIds, encodeUserIds(L, 4));
    if (!lua_isnoneornil(L, 5))
    {
        MOHS_TRY(contents.metadata, checkMetadata(metadataOf(Instance::check(L, 5, optionsClass))));
    }
    return contents;
}

Result<int> get(lua_State* L)
{
    MOHS_TRY(Key key, Key::from(L));
    bool usesCache = lua_isnoneornil(L, 3) || Instance::check(L, 3, "DataStoreGetOptions").stored<bool>("UseCache");
    std::shared_ptr<Call> call = key.beginCall(L, method("get"), Access::Read);

    // A rule that the test placed must show, so it takes the call past the cache.
    if (std::optional<VersionPointer> cached = key.recall();
        cached && usesCache && call->fault.kind == Fault::Kind::None)
    {
        call->noteRead(valueOf(*cached), "reads from its cache");
        return call->answerAtOnce(
            L, [key, cached](Call& /*call*/, lua_State* running) { return key.push(running, *cached); }
        );
    }
    auto serve = [key](Call& served, lua_State* /*L*/) -> Result<Answer>
    {
        MOHS_TRY(VersionPointer version, key.read(served));
        return key.answerWith(version, version);
    };
    return call->run(L, serve);
}

Result<int> set(lua_State* L)
{
    MOHS_TRY(Key key, Key::from(L));
    if (lua_isnoneornil(L, 3))
        return fail("Argument 2 missing or nil");
    MOHS_TRY(Contents contents, attributesAt(L, key, "DataStoreSetOptions"));
    MOHS_TRY(contents.value, encodeForStore(L, 3, key.universe(), key.isOrdered()));
    auto serve = [key, contents = std::move(contents)](Call& call, lua_State* running) -> Result<Answer>
    {
        MOHS_TRY(VersionPointer version, key.write(call, running, contents));
        return [key, version](Call& /*call*/, lua_State* answering)
        {
            key.remember(version);
            return key.isOrdered() ? 0 : give(answering, version->id());
        };
    };
    return key.beginCall(L, method("set"), Access::Write)->run(L, std::move(serve));
}

Result<int> increment(lua_State* L)
{
    MOHS_TRY(Key key, Key::from(L));
    double delta = luaL_optnumber(L, 3, 1);
    if (delta != std::floor(delta) || std::abs(delta) > 0x1p53)
        return fail("103: Can't allow this delta in DataStore. IncrementAsync takes integers.");
    MOHS_TRY(Contents attributes, attributesAt(L, key, "DataStoreIncrementOptions"));
    auto serve = [key, delta, attributes](Call& call, lua_State* running) -> Result<Answer>
    {
        std::string_view old = valueOf(key.entry().latest);
        std::optional<int64_t> number = old.empty() ? 0 : parseInteger(old);
        if (!number || std::abs(static_cast<double>(*number) + delta) >= 0x1p63)
            return fail(
                "502: API Services rejected the request with error: the key holds no integer that can take this delta."
            );
        Contents contents = attributes;
        contents.value = std::to_string(*number + static_cast<int64_t>(delta));
        MOHS_TRY(VersionPointer version, key.write(call, running, std::move(contents)));
        return key.answerWith(version, version);
    };
    return key.beginCall(L, method("increment"), Access::Write)->run(L, serve);
}

Result<int> removeKey(lua_State* L)
{
    MOHS_TRY(Key key, Key::from(L));
    auto serve = [key](Call& call, lua_State* running) -> Result<Answer>
    {
        VersionPointer old = key.entry().latest;
        if (valueOf(old).empty())
        {
            call.noteRead("");
            return key.answerWith(old, old);
        }
        MOHS_TRY(VersionPointer tombstone, key.write(call, running, {}));
        return key.answerWith(tombstone, old);
    };
    return key.beginCall(L, method("remove"), Access::Remove)->run(L, serve);
}

/// What an update's callback left on its thread.
Result<Contents> contentsFrom(lua_State* thread, const Key& key)
{
    Contents contents;
    lua_settop(thread, 3);
    MOHS_TRY(contents.value, encodeForStore(thread, 1, key.universe(), key.isOrdered()));
    if (key.isOrdered())
        return contents;
    MOHS_TRY(contents.userIds, encodeUserIds(thread, 2));
    if (lua_isnil(thread, 3))
        return contents;
    Result<std::string> metadata = encodeValue(thread, 3, {.maxBytes = 1024});
    if (!lua_istable(thread, 3) || !metadata)
        return fail("513: Attribute metadata format is invalid.");
    MOHS_TRY(contents.metadata, checkMetadata(std::move(*metadata)));
    return contents;
}

/// Runs the callback on `seen`, and sends its result to be written if the key is still at that version.
Answer transform(const Key& key, const VersionPointer& seen)
{
    return [key, seen](Call& call, lua_State* L) -> Result<int>
    {
        call.pushKept(L);
        lua_State* thread = call.server.runAtOnce(L, key.push(L, seen));
        // As in Roblox, the callback's error is not the caller's, who only sees the update cancelled.
        bool hasFailed = lua_status(thread) != LUA_OK;
        if (hasFailed)
            Runtime::of(L).scheduler.onError(thread, L);
        if (hasFailed || lua_isnoneornil(thread, 1))
            return key.push(L, nullptr);

        MOHS_TRY(Contents contents, contentsFrom(thread, key));
        call.send(
            [key, seen, contents = std::move(contents)](Call& served, lua_State* running) -> Result<Answer>
            {
                if (VersionPointer latest = key.entry().latest; latest != seen)
                {
                    served.noteRead(valueOf(latest), "conflicts, and reads");
                    return transform(key, latest);
                }
                MOHS_TRY(VersionPointer version, key.write(served, running, contents));
                return key.answerWith(version, version);
            }
        );
        return Call::kGoesOn;
    };
}

Result<int> update(lua_State* L)
{
    MOHS_TRY(Key key, Key::from(L));
    luaL_checktype(L, 3, LUA_TFUNCTION);
    std::shared_ptr<Call> call = key.beginCall(L, method("update"), Access::Update);
    call->keep(L, 3);
    std::optional<VersionPointer> cached = key.universe().settings.updatesReadCache ? key.recall() : std::nullopt;
    auto serve = [key, cached](Call& served, lua_State* /*L*/) -> Result<Answer>
    {
        if (cached)
        {
            served.noteRead(valueOf(*cached), "reads from its cache");
            return transform(key, *cached);
        }
        MOHS_TRY(VersionPointer version, key.read(served));
        return transform(key, version);
    };
    return call->run(L, serve);
}

} // namespace

std::vector<MethodCode> dataKeyMethods()
{
    return {
        {"GetAsync", serviceMethod<get>},
        {"SetAsync", serviceMethod<set>},
        {"IncrementAsync", serviceMethod<increment>},
        {"RemoveAsync", serviceMethod<removeKey>},
        {"UpdateAsync", serviceMethod<update>},
    };
}

} // namespace mohs
