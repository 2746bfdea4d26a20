#include "roblox/members.h"

#include "roblox/heap_userdata.h"
#include "roblox/missing_member.h"
#include "roblox/needs_engine.h"
#include "roblox/signal.h"
#include "roblox/supplied.h"
#include "roblox/types/data_types.h"
#include "roblox/userdata.h"
#include "roblox/world.h"

namespace mohs
{

namespace
{

using Kind = Member::Kind;

std::string expectedTypeOf(const Member& property)
{
    if (property.type == Type::EnumItem)
        return format("Enum.{}", property.typeName);
    return property.typeName.empty() ? typeNameOf(property.type) : std::string(property.typeName);
}

void pushMethod(lua_State* L, const Slot& method)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, method.key) != LUA_TNIL)
        return;
    lua_CFunction withoutCode = [](lua_State* running) -> int { needEngineForMethod(running); };
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the tables' names end in a zero.
    lua_pushcclosurek(L, method.call ? method.call : withoutCode, method.name().data(), 0, method.resume);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, method.key);
}

void pushEvent(lua_State* L, Instance& instance, const Slot& event)
{
    Signal& signal = instance.signal(event.name());
    if (event.prepare)
        event.prepare(L, instance, signal);
    signal.push(L);
}

/// The read-only tree has what reaches everywhere, and the plain values that the project declares.
void checkReach(lua_State* L, Instance& instance, const Slot& slot)
{
    if (slot.reach == Reach::Everywhere || instance.world.isSimulated())
        return;
    if (!(instance.type.isValueBase && slot.name() == "Value" && instance.hasChanged(slot)))
        needEngine(L, nameOfMember(instance, slot.name()), slot.isSimulated());
}

int index(lua_State* L)
{
    Instance& instance = Instance::self(L);
    std::string_view name = checkText(L, 2);
    const Slot* slot = instance.type.find(name);
    if (!slot)
    {
        Instance* child = expectedChild(instance, name);
        if (!child)
            raiseMissing(L, instance, name);
        return give(L, child);
    }

    checkReach(L, instance, *slot);
    switch (slot->member->kind)
    {
    case Kind::Property:
        if (slot->reach == Reach::Everywhere || instance.world.isSimulated())
            pushValue(L, instance.get(L, *slot));
        else
            pushFrom(L, instance.world, instance.get(L, *slot), nameOfMember(instance, name));
        break;
    case Kind::Method:
        if (!instance.pushFunction(L, *slot) && (slot->call || !pushSuppliedMethod(L, instance, slot->name())))
            pushMethod(L, *slot);
        break;
    case Kind::Event:
        pushEvent(L, instance, *slot);
        break;
    case Kind::Callback:
        raise(
            L,
            format(
                "{} is a callback member of {}; you can only set the callback value, get is not available",
                name,
                instance.type.name()
            )
        );
    }
    return 1;
}

int assign(lua_State* L)
{
    Instance& instance = Instance::self(L);
    std::string_view name = checkText(L, 2);
    const Slot* slot = instance.type.find(name);
    if (!instance.world.isSimulated() && (instance.node() || (slot && slot->reach != Reach::Everywhere)))
        needEngine(L, format("setting {}.{}", instance.name(), name), !instance.hasUnknownClass());
    if (!slot && instance.hasUnknownClass())
        needEngine(L, format("setting {}.{}", instance.name(), name));
    if (!slot || slot->member->kind == Kind::Method || slot->member->kind == Kind::Event)
        raiseNoMember(L, name, format("{} \"{}\"", instance.type.name(), instance.fullName()));

    if (slot->member->kind == Kind::Callback)
    {
        luaL_argexpected(L, lua_isfunction(L, 3) || lua_isnil(L, 3), 3, "function");
        instance.setFunction(L, *slot, 3);
        return 0;
    }
    if (slot->member->isReadOnly)
        raise(L, format("Unable to assign property {}. Property is read only", name));
    instance.set(L, *slot, checkPropertyValue(L, 3, *slot));
    return 0;
}

} // namespace

Value checkPropertyValue(lua_State* L, int index, const Slot& property)
{
    const Member& member = *property.member;
    if (member.type == Type::Unknown)
        needEngine(L, format("setting {}", member.name));
    std::optional<Value> value = toPropertyValue(L, index, member);
    const Instance* other = value ? instanceIn(*value) : nullptr;
    if (value && (!other || member.typeName.empty() || other->isA(member.typeName)))
        return std::move(*value);
    std::string_view given = other ? other->type.name() : luaL_typename(L, index);
    raise(L, format("Unable to assign property {}. {} expected, got {}", member.name, expectedTypeOf(member), given));
}

const Slot& checkProperty(lua_State* L, int index, const Instance& instance)
{
    const Slot* slot = instance.type.find(checkText(L, index));
    if (!slot || slot->member->kind != Kind::Property)
        raise(L, format("{} is not a valid property name.", checkText(L, index)));
    return *slot;
}

void pushFrom(lua_State* L, World& world, const Value& value, std::string_view what)
{
    const auto* datum = std::get_if<Datum>(&value);
    bool isUnreadable = datum && datum->type == Type::Unknown;
    bool isPlain = std::holds_alternative<std::monostate>(value) || std::holds_alternative<bool>(value) ||
                   std::holds_alternative<double>(value) || std::holds_alternative<std::string>(value);
    if (isUnreadable || (!isPlain && !world.isSimulated()))
        needEngine(L, what, !isUnreadable);
    if (Instance* other = instanceIn(value))
        pushInstance(L, world.view(*other));
    else
        pushValue(L, value);
}

void needEngineForMethod(lua_State* L)
{
    needEngine(L, nameOfMember(Instance::self(L), nameOfRunning(L), ':'));
}

void openInstanceType(lua_State* L)
{
    pushNewMetatable(L, "Instance", [](lua_State* L) { return give(L, Instance::self(L).name()); });
    setFunctions(L, {{"__index", index}, {"__newindex", assign}});
    finishHeapType(L, InstanceTag);
}

} // namespace mohs
