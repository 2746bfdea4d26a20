#include "roblox/instance.h"

#include "roblox/needs_engine.h"
#include "roblox/saved_properties.h"
#include "roblox/signal.h"
#include "roblox/supplied.h"
#include "roblox/world.h"

namespace mohs
{

namespace
{

bool isUnknown(const Value& value)
{
    const auto* datum = std::get_if<Datum>(&value);
    return datum && datum->type == Type::Unknown;
}

} // namespace

ptrdiff_t bytesHeldBy(const Value& value)
{
    if (const auto* text = std::get_if<std::string>(&value))
        return std::ssize(*text);
    const auto* datum = std::get_if<Datum>(&value);
    return datum ? std::ssize(datum->bytes) : 0;
}

Value* Instance::findStored(const Slot& property)
{
    for (auto& [slot, value] : values)
        if (slot == &property)
            return &value;
    return nullptr;
}

void Instance::put(const Slot& property, Value value)
{
    Value* old = findStored(property);
    charge(bytesHeldBy(value) + (old ? -bytesHeldBy(*old) : static_cast<ptrdiff_t>(sizeof(values[0]))));
    if (old)
        *old = std::move(value);
    else
        values.emplace_back(&property, std::move(value));
}

Instance& Instance::with(std::string_view property, Value value)
{
    put(type[property], std::move(value));
    return *this;
}

void Instance::forget(const Slot& property)
{
    loadDeclared();
    put(property, unknownValue());
}

void Instance::takeContentsOf(const Instance& source)
{
    values = source.values;
    hasDeclared = source.hasDeclared;
    auto bytes = static_cast<ptrdiff_t>(values.size() * sizeof(values[0]));
    for (const auto& [slot, value] : values)
        bytes += bytesHeldBy(value);
    if (source.labelsIfAny)
    {
        ownLabels() = *source.labelsIfAny;
        for (const auto& [attribute, value] : labelsIfAny->attributes)
            bytes += bytesHeldBy(value);
    }
    charge(bytes);
}

const Value* Instance::findGiven(const Slot& property)
{
    const Value* value = findStored(property);
    if (!value && !hasDeclared)
    {
        loadDeclared();
        value = findStored(property);
    }
    return value ? value : findSaved(property);
}

bool Instance::hasChanged(const Slot& property)
{
    return findGiven(property) != nullptr;
}

const Value* Instance::stored(const Slot& property)
{
    if (const Value* value = findGiven(property))
        return isUnknown(*value) ? nullptr : value;
    return property.first ? &*property.first : nullptr;
}

const Value& Instance::known(std::string_view property)
{
    const Value* value = stored(type[property]);
    if (!value)
        throw std::runtime_error(
            format("the {} of {} has a value that only the engine can read", property, fullName())
        );
    return *value;
}

Value Instance::get(lua_State* L, const Slot& property)
{
    // The test's word on what the engine computes is final.
    if (property.get && !(property.member->isReadOnly && findStored(property)))
        return property.get(L, *this);
    if (property.view && (property.whole->get || stored(*property.whole)))
        return property.view->read(get(L, *property.whole));

    const Value* value = stored(property);
    if (!value)
        value = suppliedValue(*this, property);
    if (!value)
        needEngine(L, format("{}.{}", type.name(), property.name()));
    // A client's copy holds what its server's instance does.
    if (Instance* const* other = std::get_if<Instance*>(value); other && ownOriginal)
        return valueOf(world.view(**other));
    return *value;
}

void Instance::set(lua_State* L, const Slot& property, const Value& value)
{
    if (property.set)
        property.set(L, *this, value);
    else if (property.view)
        set(L, *property.whole, property.view->write(get(L, *property.whole), value));
    else if (const Range* range = property.range)
        store(
            L,
            property,
            roundedFor(property.member->type, std::clamp(std::get<double>(value), range->least, range->most))
        );
    else
        store(L, property, value);
}

void Instance::store(lua_State* L, const Slot& property, const Value& value)
{
    const Value* old = stored(property);
    bool isSame = old && *old == value;
    if (isSame || (!extrasIfAny && !world.observer))
    {
        put(property, value);
        return;
    }

    std::vector<const Slot*> changed = {&property};
    for (const Slot* shown : property.views)
        if (!old || shown->view->read(*old) != shown->view->read(value))
            changed.push_back(shown);
    prepareCopies();
    put(property, value);

    Heap::Pins pins(world.heap, this);
    if (hasCopies())
        replicate(L, {Change::Kind::Property, {value}, "", &property});
    if (world.observer)
        world.observer->onChanged(L, *this, property);
    for (const Slot* each : changed)
        announce(L, *each);
}

void Instance::announce(lua_State* L, const Slot& property)
{
    if (!extrasIfAny)
        return;
    if (heard("Changed") && !type.isValueBase)
        fire(L, "Changed", {std::string(property.name())});
    else if (heard("Changed") && property.name() == "Value")
        fire(L, "Changed", {get(L, property)});
    if (Signal* own = heard(property.name(), Topic::Property))
        own->fire(L, 0);
}

} // namespace mohs
