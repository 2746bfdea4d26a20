#include "roblox/class.h"

#include "platform/check.h"
#include "platform/hash.h"
#include "roblox/types/content.h"

#include <bit>
#include <ranges>

namespace mohs
{

namespace
{

std::optional<Value> firstValueOf(const ClassInfo& type, const Member& property)
{
    // The default of a property that scripts cannot set is only what the engine once worked out.
    if (property.isReadOnly)
        return std::nullopt;
    if (const Default* first = type.findDefault(property.name))
        return valueOfDefault(property, *first);
    if (property.type == Type::Instance && type.isCreatable)
        return Value();
    return std::nullopt;
}

void link(Slot& slot, const View& view, Slot& whole)
{
    slot.view = &view;
    slot.whole = &whole;
    whole.views.push_back(&slot);
}

} // namespace

bool Slot::isSimulated() const
{
    if (member->kind == Member::Kind::Method)
        return call != nullptr;
    if (member->kind != Member::Kind::Property)
        return true;
    return get || first || (whole && whole->isSimulated());
}

Class::Class(const ClassInfo& info, const Behaviours& behaviours)
    : info(info)
{
    std::vector<const ClassInfo*> lineage;
    size_t count = 0;
    for (const ClassInfo* owner = &info; owner; owner = owner->base)
    {
        lineage.push_back(owner);
        count += owner->members.size();
    }
    slots.reserve(count);
    byName.reserve(count);

    for (const ClassInfo* owner : std::views::reverse(lineage))
    {
        addMembers(*owner);
        addAssetAddresses(*owner);
        for (const Behaviour& behaviour : behaviours)
            if (behaviour.className == owner->name)
                add(behaviour, *owner);
    }
}

void Class::addMembers(const ClassInfo& owner)
{
    for (const Member& member : owner.members)
    {
        if (!member.aliasOf.empty())
            continue;
        Slot& slot = slots.emplace_back(Slot{&member});
        slot.key = std::bit_cast<void*>(stableHash(member.name, stableHash(owner.name)));
        if (member.kind == Member::Kind::Property)
            slot.first = firstValueOf(info, member);
        byName[member.name] = &slot;
    }
    for (const Member& member : owner.members)
        if (auto current = byName.find(member.aliasOf); current != byName.end())
            byName[member.name] = current->second;
}

/// An asset's address, such as `Image`, shows the Content that has replaced it.
void Class::addAssetAddresses(const ClassInfo& owner)
{
    static constexpr View kAddress{
        .read = [](const Value& content) -> Value { return contentOf(std::get<Datum>(content)).uri; },
        .write = [](const Value&, const Value& address) -> Value
        { return toDatum(Content{std::get<std::string>(address)}); },
    };
    for (const Member& member : owner.members)
    {
        auto content = byName.find(member.savedAs);
        if (member.type == Type::String && content != byName.end() && content->second->member->type == Type::Content)
            link(*byName[member.name], kAddress, *content->second);
    }
}

Slot& Class::slotFor(const Behaviour& behaviour, std::string_view memberName)
{
    auto found = byName.find(memberName);
    MOHS_ASSERT(found != byName.end(), format("Roblox has no {}.{}", behaviour.className, memberName).c_str());
    return *found->second;
}

void Class::add(const Behaviour& behaviour, const ClassInfo& owner)
{
    for (const MethodCode& method : behaviour.methods)
    {
        Slot& slot = slotFor(behaviour, method.name);
        slot.call = method.call;
        slot.resume = method.resume;
        slot.reach = method.reach;
        slot.key = std::bit_cast<void*>(stableHash(method.name, stableHash(owner.name)));
    }
    for (const PropertyCode& property : behaviour.properties)
    {
        Slot& slot = slotFor(behaviour, property.name);
        slot.get = property.get;
        slot.set = property.set;
        slot.reach = property.reach;
    }
    for (const View& view : behaviour.views)
        link(slotFor(behaviour, view.name), view, slotFor(behaviour, view.of));
    for (const EventCode& event : behaviour.events)
    {
        Slot& slot = slotFor(behaviour, event.name);
        slot.prepare = event.prepare;
        slot.reach = event.reach;
    }
    for (const auto& [property, value] : behaviour.firstValues)
        slotFor(behaviour, property).first = value;
    for (const Range& range : behaviour.ranges)
        slotFor(behaviour, range.name).range = &range;

    firstChildren.insert(firstChildren.end(), behaviour.firstChildren.begin(), behaviour.firstChildren.end());
    if (!behaviour.firstName.empty())
        firstName = behaviour.firstName;
    if (behaviour.onServiceChanged)
        onServiceChanged = behaviour.onServiceChanged;
    if (behaviour.settle)
        settle = behaviour.settle;
    if (behaviour.madeIn == Reach::Simulated)
        return;
    madeIn = behaviour.madeIn;
    for (const Member& member : owner.members)
        slotFor(behaviour, member.name).reach = Reach::Everywhere;
}

bool Class::isA(std::string_view other) const
{
    for (const ClassInfo* type = &info; type; type = type->base)
        if (type->name == other)
            return true;
    return false;
}

const Slot& Class::operator[](std::string_view memberName) const
{
    const Slot* slot = find(memberName);
    MOHS_ASSERT(slot, format("Roblox has no {}.{}", name(), memberName).c_str());
    return *slot;
}

Strings Class::memberNames() const
{
    Strings names;
    for (const Slot& slot : slots)
        names.emplace_back(slot.name());
    return names;
}

Catalogue::Catalogue(Behaviours behaviours)
    : behaviours(std::move(behaviours))
    , entries(allClasses().size())
{
}

const Class* Catalogue::find(std::string_view name) const
{
    const ClassInfo* info = findClassInfo(name);
    if (!info)
        return nullptr;
    Entry& entry = entries[static_cast<size_t>(info - allClasses().data())];
    std::call_once(entry.built, [&] { entry.type = std::make_unique<Class>(*info, behaviours); });
    return entry.type.get();
}

const Class& Catalogue::operator[](std::string_view name) const
{
    const Class* type = find(name);
    MOHS_ASSERT(type, format("Roblox has no class {}", name).c_str());
    return *type;
}

} // namespace mohs
