#include "roblox/classes/classes.h"

#include "roblox/members.h"
#include "roblox/missing_member.h"
#include "roblox/signal.h"
#include "roblox/tag_index.h"
#include "roblox/userdata.h"
#include "roblox/world.h"

// Attributes, tags and CollectionService.
namespace mohs
{

namespace
{

constexpr size_t kLongestAttributeName = 100;
constexpr std::string_view kOfEngineType = "an attribute of an engine type";

constexpr std::array kAttributeTypes = {
    Type::BrickColor,
    Type::CFrame,
    Type::Color3,
    Type::ColorSequence,
    Type::Font,
    Type::NumberRange,
    Type::NumberSequence,
    Type::Rect,
    Type::UDim,
    Type::UDim2,
    Type::Vector2,
};

int getAttribute(lua_State* L)
{
    Instance& instance = Instance::self(L);
    const auto& attributes = instance.labels().attributes;
    auto found = attributes.find(checkText(L, 2));
    if (found == attributes.end() && instance.labels().hasUnreadAttributes)
        needEngineForMethod(L);
    if (found == attributes.end())
        return giveNil(L);
    pushFrom(L, instance.world, found->second, kOfEngineType);
    return 1;
}

int getAttributes(lua_State* L)
{
    Instance& instance = Instance::self(L);
    if (instance.labels().hasUnreadAttributes)
        needEngineForMethod(L);
    lua_newtable(L);
    for (const auto& [name, value] : instance.labels().attributes)
    {
        pushFrom(L, instance.world, value, kOfEngineType);
        lua_setfield(L, -2, name.c_str());
    }
    return 1;
}

std::string_view checkAttributeName(lua_State* L)
{
    std::string_view name = checkText(L, 2);
    auto isAllowed = [](char letter)
    { return std::isalnum(static_cast<unsigned char>(letter)) || contains("._-/", std::string_view(&letter, 1)); };
    if (name.size() <= kLongestAttributeName && !name.starts_with("RBX") && std::ranges::all_of(name, isAllowed))
        return name;
    raise(
        L,
        format(
            "\"{}\" cannot name an attribute: use at most {} letters, digits and . _ - /, and do not start with RBX",
            name,
            kLongestAttributeName
        )
    );
}

int setAttribute(lua_State* L)
{
    Instance& instance = Instance::self(L);
    std::string_view name = checkAttributeName(L);
    std::optional<Value> value = toValue(L, 3);
    // Roblox gives such an attribute back as a handle, which only the engine has.
    if (value && instanceIn(*value))
        needEngineForMethod(L);
    const Datum* datum = value ? std::get_if<Datum>(&*value) : nullptr;
    if (!value || (datum && std::ranges::find(kAttributeTypes, datum->type) == kAttributeTypes.end()))
        raise(L, format("{} is not a supported attribute type", luaL_typename(L, 3)));
    instance.setAttribute(L, name, *value);
    return 0;
}

int getAttributeChangedSignal(lua_State* L)
{
    Instance::self(L).signal(checkText(L, 2), Instance::Topic::Attribute).push(L);
    return 1;
}

/// An instance has the four methods for tags, and CollectionService also takes the instance as their first argument.
/// This removes that argument, so that the tag is at index 2 either way.
Instance& takeSubjectOfTag(lua_State* L)
{
    if (Instance::self(L).isA("CollectionService") && !lua_isstring(L, 2) && !lua_isnone(L, 2))
    {
        Instance::check(L, 2);
        lua_remove(L, 1);
    }
    Instance& subject = Instance::self(L);
    if (!subject.world.isSimulated())
        needEngineForMethod(L);
    return subject;
}

template<bool IsOn>
int setTag(lua_State* L)
{
    Instance& subject = takeSubjectOfTag(L);
    subject.setTag(L, checkText(L, 2), IsOn);
    return 0;
}

int hasTag(lua_State* L)
{
    takeSubjectOfTag(L);
    return give(L, Instance::self(L).hasTag(checkText(L, 2)));
}

int giveTexts(lua_State* L, const Strings& texts)
{
    pushList(L, texts, [L](const std::string& text) { pushText(L, text); });
    return 1;
}

int getTags(lua_State* L)
{
    takeSubjectOfTag(L);
    return giveTexts(L, Instance::self(L).labels().tags);
}

TagIndex& indexOfSelf(lua_State* L)
{
    return TagIndex::of(Instance::self(L, "CollectionService").world);
}

template<bool IsAdded>
int getTagSignal(lua_State* L)
{
    indexOfSelf(L).signal(checkText(L, 2), IsAdded).push(L);
    return 1;
}

void prepareIndex(lua_State* /*L*/, Instance& service, Signal& /*signal*/)
{
    TagIndex::of(service.world);
}

} // namespace

void addLabels(Behaviours& all)
{
    all.push_back({
        .className = "Instance",
        .methods = {
            {"GetAttribute", getAttribute, Reach::Everywhere},
            {"GetAttributes", getAttributes, Reach::Everywhere},
            {"SetAttribute", setAttribute},
            {"GetAttributeChangedSignal", getAttributeChangedSignal},
            {"AddTag", setTag<true>},
            {"RemoveTag", setTag<false>},
            {"HasTag", hasTag},
            {"GetTags", getTags}
        },
    });
    all.push_back({
        .className = "CollectionService",
        .methods =
            {{"GetTagged", [](lua_State* L) { return give(L, indexOfSelf(L).tagged(checkText(L, 2))); }},
             {"GetAllTags", [](lua_State* L) { return giveTexts(L, indexOfSelf(L).tags()); }},
             {"GetInstanceAddedSignal", getTagSignal<true>},
             {"GetInstanceRemovedSignal", getTagSignal<false>}},
        .events = {{"TagAdded", prepareIndex}, {"TagRemoved", prepareIndex}},
    });
}

} // namespace mohs
