#include "roblox/classes/classes.h"

#include "roblox/members.h"
#include "roblox/world.h"
#include "vm/runtime.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

constexpr size_t kMostItems = 1000;

struct Items
{
    void trace(Heap& heap) const
    {
        for (const auto& [number, item] : byAge)
            heap.mark(item);
    }

    void destroy(lua_State* L, uint64_t number)
    {
        if (auto entry = byAge.extract(number))
            entry.mapped()->destroy(L);
    }

    std::map<uint64_t, Instance*> byAge;
    uint64_t added = 0;
};

int addItem(lua_State* L)
{
    Instance& service = Instance::self(L, "Debris");
    Ticks lifetime = toTicks(luaL_optnumber(L, 3, 10));
    if (lua_isnil(L, 2))
        return 0;
    Instance& item = Instance::check(L, 2);
    if (!item.world.isSimulated() || !item.type.info.isCreatable)
        needEngineForMethod(L);

    auto& items = service.state.get<Items>();
    uint64_t number = ++items.added;
    items.byAge[number] = &item;
    Realm& realm = service.world.realm;
    realm.runtime.clock.use(realm.schedule);
    Ticks delay = realm.schedule.frameAfter(lifetime) - realm.schedule.now();
    realm.schedule.after(delay, &realm, [&items, number](lua_State* running) { items.destroy(running, number); });
    if (items.byAge.size() > kMostItems)
        items.destroy(L, items.byAge.begin()->first);
    return 0;
}

} // namespace

void addDebris(Behaviours& all)
{
    all.push_back({.className = "Debris", .methods = {{"AddItem", addItem}}});
}

} // namespace mohs
