#include "sim/services/memory_store.h"

#include "sim/services/pages.h"
#include "sim/value_json.h"

#include <cmath>

namespace mohs
{

namespace
{

using Answer = Call::Answer;

constexpr int kMaxRead = 100;
constexpr Ticks kPollInterval = 2 * kSecond;

Result<int> add(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    MOHS_TRY(std::string value, encodeForMemory(L, 2));
    MOHS_TRY(Ticks life, expirationAt(L, 3));
    double priority = luaL_optnumber(L, 4, 0);
    if (!std::isfinite(priority))
        return fail("InvalidRequest: The priority must be a finite number.");
    auto serve = [&handle, value, life, priority](Call& call, lua_State* running) -> Result<Answer>
    {
        MOHS_CHECK(handle.admit());
        Rank rank = Rank::of(-priority, format("{:010}", handle.backend().lastRevision));
        MOHS_CHECK(handle.put(call, running, {value, rank}, life));
        return answerNothing();
    };
    return Call::begin(L, *handle.server, handle.targetOf(method("add")))->run(L, serve);
}

struct Reading
{
    const MemoryHandle* handle;
    size_t count;
    bool needsAll;
    Ticks givesUpAt;

    Result<Answer> operator()(Call& call, lua_State* /*L*/) const
    {
        MOHS_CHECK(handle->admit());
        Structure& queue = *handle->structure;
        Strings keys;
        for (auto rank = queue.order.begin(); rank != queue.order.end() && keys.size() < count; ++rank)
            if (queue.find(rank->key).hiddenUntil <= handle->now())
                keys.push_back(rank->key);
        if (keys.size() < (needsAll ? count : 1))
            return pollAgain();

        std::string id = format("{:016x}", ++handle->backend().lastRevision);
        Page page;
        for (const std::string& key : keys)
        {
            Item& item = queue.items[key];
            queue.reads.erase(std::exchange(item.readId, id));
            item.hiddenUntil = handle->now() + handle->invisibility;
            page.items.emplace_back([value = item.value](lua_State* running, World& /*world*/)
                                    { pushStored(running, value); });
        }
        handle->charge(keys.size());
        call.note(format("reads {}", counted(keys.size(), "item")));
        queue.reads[id] = std::move(keys);
        return [page = std::move(page), id](Call& answered, lua_State* running)
        {
            page.push(running, answered.server.tree);
            pushText(running, id);
            return 2;
        };
    }

    [[nodiscard]] Answer pollAgain() const
    {
        return [reading = *this](Call& call, lua_State* L)
        {
            Ticks left = reading.givesUpAt - reading.handle->now();
            if (left <= 0)
            {
                lua_pushnil(L);
                lua_pushnil(L);
                return 2;
            }
            call.send(reading, std::min(left, kPollInterval));
            return Call::kGoesOn;
        };
    }
};

Result<int> readItems(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    MOHS_TRY(size_t count, countAt(L, 2, kMaxRead));
    double patience = luaL_optnumber(L, 4, -1);
    Reading reading{&handle, count, lua_toboolean(L, 3) != 0, patience < 0 ? kNever : handle.now() + toTicks(patience)};
    return Call::begin(L, *handle.server, handle.targetOf(method("read")))->run(L, reading);
}

int removeRead(lua_State* L)
{
    MemoryHandle& handle = MemoryHandle::self(L);
    auto serve = [&handle, id = std::string(checkText(L, 2))](Call& call, lua_State* running) -> Result<Answer>
    {
        MOHS_CHECK(handle.admit());
        if (auto hidden = handle.structure->reads.extract(id))
            for (const std::string& key : hidden.mapped())
                if (handle.structure->find(key).hiddenUntil > handle.now())
                    handle.erase(call, running, key);
        return answerNothing();
    };
    return Call::begin(L, *handle.server, handle.targetOf(method("remove")))->run(L, serve);
}

} // namespace

std::vector<MethodCode> queueMethods()
{
    return {
        {"AddAsync", serviceMethod<add>},
        {"ReadAsync", serviceMethod<readItems>},
        {"RemoveAsync", removeRead},
        {"GetSizeAsync", getMemorySize}
    };
}

} // namespace mohs
