#include "roblox/instance.h"

#include "roblox/signal.h"
#include "roblox/tag_index.h"
#include "roblox/world.h"

namespace mohs
{

namespace
{

/// With a guess at what the map or the list needs for it.
ptrdiff_t bytesOfLabel(std::string_view name, const Value& value = {})
{
    constexpr ptrdiff_t kEntryBytes = 112;
    return kEntryBytes + std::ssize(name) + bytesHeldBy(value);
}

} // namespace

Instance::Labels& Instance::ownLabels()
{
    if (!labelsIfAny)
    {
        labelsIfAny = std::make_unique<Labels>();
        charge(sizeof(Labels));
    }
    return *labelsIfAny;
}

const Instance::Labels& Instance::labels()
{
    static const Labels kNone;
    loadDeclared();
    return labelsIfAny ? *labelsIfAny : kNone;
}

void Instance::setAttribute(lua_State* L, std::string_view attribute, const Value& value)
{
    loadDeclared();
    auto& attributes = ownLabels().attributes;
    auto old = attributes.find(attribute);
    bool isRemoval = std::holds_alternative<std::monostate>(value);
    if (old == attributes.end() ? isRemoval : old->second == value)
        return;

    prepareCopies();
    if (old == attributes.end())
    {
        charge(bytesOfLabel(attribute, value));
        attributes.emplace(attribute, value);
    }
    else
    {
        charge(bytesHeldBy(value) - bytesHeldBy(old->second));
        old->second = value;
        if (isRemoval)
            attributes.erase(old);
    }
    if (!extrasIfAny)
        return;

    Heap::Pins pins(world.heap, this);
    if (hasCopies())
        replicate(L, {Change::Kind::Attribute, {value}, std::string(attribute)});
    fire(L, "AttributeChanged", {std::string(attribute)});
    if (Signal* own = heard(attribute, Topic::Attribute))
        own->fire(L, 0);
}

bool Instance::hasTag(std::string_view tag)
{
    return std::ranges::find(labels().tags, tag) != labels().tags.end();
}

void Instance::setTag(lua_State* L, std::string_view tag, bool isOn)
{
    if (hasTag(tag) == isOn)
        return;
    prepareCopies();
    if (isOn)
        ownLabels().tags.emplace_back(tag);
    else
        std::erase(ownLabels().tags, tag);
    charge(isOn ? bytesOfLabel(tag) : -bytesOfLabel(tag));

    Heap::Pins pins(world.heap, this);
    if (hasCopies())
        replicate(L, {Change::Kind::Tag, {isOn}, std::string(tag)});
    if (world.tagIndex)
        world.tagIndex->update(L, *this, tag);
}

} // namespace mohs
