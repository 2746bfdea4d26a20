#include "roblox/supplied.h"

#include "roblox/members.h"
#include "roblox/world.h"
#include "vm/stack.h"

#include <ranges>

namespace mohs
{

namespace
{

struct Supplied
{
    struct Entry
    {
        std::string_view className;
        std::string_view member;
        Value value;
        Ref function;
    };

    void trace(Heap& heap) const
    {
        for (const Entry& entry : entries)
            heap.mark(instanceIn(entry.value));
    }

    std::vector<Entry> entries;
};

/// The newest that fits, or null.
const Supplied::Entry* find(Instance& instance, std::string_view member)
{
    const auto* supplied = instance.world.game().onServer()->state.find<Supplied>();
    if (!supplied)
        return nullptr;
    for (const Supplied::Entry& entry : std::views::reverse(supplied->entries))
        if (entry.member == member && instance.isA(entry.className))
            return &entry;
    return nullptr;
}

} // namespace

void supply(lua_State* L, World& world)
{
    const Class* type = world.classes.find(checkText(L, 2));
    if (!type)
        raise(L, format("Roblox has no class {}", checkText(L, 2)));
    const Slot* slot = type->find(checkText(L, 3));
    bool isMethod = slot && slot->member->kind == Member::Kind::Method;
    if (!slot || (!isMethod && slot->member->kind != Member::Kind::Property))
        raise(L, format("{} has no property or method {}", type->name(), checkText(L, 3)));
    if (slot->isSimulated())
        raise(L, format("{}.{} is simulated; use Sim.set or spyOn on one instance", type->name(), slot->name()));

    Supplied::Entry entry{type->name(), slot->name()};
    if (isMethod)
    {
        luaL_checktype(L, 4, LUA_TFUNCTION);
        entry.function = Ref(L, 4, &world.game());
    }
    else
        entry.value = checkPropertyValue(L, 4, *slot);
    world.game().state.get<Supplied>().entries.push_back(std::move(entry));
}

const Value* suppliedValue(Instance& instance, const Slot& property)
{
    const Supplied::Entry* entry = instance.world.isSimulated() ? find(instance, property.name()) : nullptr;
    return entry ? &entry->value : nullptr;
}

bool pushSuppliedMethod(lua_State* L, Instance& instance, std::string_view name)
{
    const Supplied::Entry* entry = instance.world.isSimulated() ? find(instance, name) : nullptr;
    if (entry)
        entry->function.push(L);
    return entry != nullptr;
}

} // namespace mohs
