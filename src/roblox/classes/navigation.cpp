#include "roblox/classes/classes.h"

#include "roblox/missing_member.h"
#include "roblox/needs_engine.h"
#include "roblox/world.h"
#include "vm/stack.h"

// Finding one's way among instances.
namespace mohs
{

namespace
{

/// Only the engine knows the bases of a class that is newer than Mohs.
bool isA(lua_State* L, Instance& instance, std::string_view className)
{
    if (instance.isA(className))
        return true;
    if (instance.hasUnknownClass())
        needEngine(L, format("{}:IsA(\"{}\")", instance.name(), className));
    return false;
}

enum class Match : uint8_t
{
    ByName,
    ByClass,
    ByIsA,
};

/// For the name at index 2.
template<Match How>
bool matches(lua_State* L, Instance& instance)
{
    std::string_view wanted = checkText(L, 2);
    if (How == Match::ByIsA)
        return isA(L, instance, wanted);
    if (How == Match::ByClass && instance.hasUnknownClass() && instance.node())
        return wanted == instance.node()->className;
    return wanted == (How == Match::ByName ? std::string_view(instance.name()) : instance.type.name());
}

template<Match How>
Instance* findAmongChildren(lua_State* L, Instance& parent)
{
    if (How == Match::ByName)
        return parent.findChild(checkText(L, 2));
    for (Instance& child : parent.children())
        if (matches<How>(L, child))
            return &child;
    return nullptr;
}

template<Match How>
int findChild(lua_State* L)
{
    Instance& instance = Instance::self(L);
    checkText(L, 2);
    Instance* found = findAmongChildren<How>(L, instance);
    if (found || How == Match::ByClass || !lua_toboolean(L, 3))
        return give(L, found);
    for (Instance* holder : instance.subtree())
        if (Instance* below = findAmongChildren<How>(L, *holder))
            return give(L, below);
    return giveNil(L);
}

template<Match How>
int findAncestor(lua_State* L)
{
    Instance* ancestor = Instance::self(L).parent();
    checkText(L, 2);
    while (ancestor && !matches<How>(L, *ancestor))
        ancestor = ancestor->parent();
    return give(L, ancestor);
}

int waitForChild(lua_State* L)
{
    Instance& instance = Instance::self(L);
    std::string_view name = checkText(L, 2);
    std::optional<double> seconds = lua_isnoneornil(L, 3) ? std::nullopt : std::optional(luaL_checknumber(L, 3));
    bool mayGiveUp = seconds && !mayHaveOtherChildren(instance);
    if (Instance* child = mayGiveUp ? instance.findChild(name) : expectedChild(instance, name))
        return give(L, child);

    // The read-only tree never changes, so there is nothing to wait for.
    if (!instance.world.isSimulated() && mayGiveUp)
        return giveNil(L);
    if (!instance.world.isSimulated())
        raiseMissing(L, instance, name);
    if (lua_isyieldable(L))
        instance.waitForChild(L, name, seconds);
    return lua_yield(L, 0);
}

int getChildren(lua_State* L)
{
    const ChildList& children = Instance::self(L).children();
    lua_createtable(L, static_cast<int>(children.size()), 0);
    int count = 0;
    for (Instance& child : children)
    {
        child.push(L);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

int getDescendants(lua_State* L)
{
    std::vector<Instance*> subtree = Instance::self(L).subtree();
    subtree.erase(subtree.begin());
    return give(L, subtree);
}

template<bool IsAncestor>
int isRelated(lua_State* L)
{
    const Instance* inner = &Instance::self(L);
    const Instance* outer = toInstance(L, 2);
    if (!outer && (!IsAncestor || !lua_isnil(L, 2)))
        raise(L, lua_isnoneornil(L, 2) ? "Argument 1 missing or nil" : "Unable to cast value to Object");
    if (IsAncestor)
        std::swap(inner, outer);
    return give(L, inner && inner != outer && inner->isWithin(*outer));
}

int getActor(lua_State* L)
{
    Instance* at = &Instance::self(L);
    while (at && !at->isA("Actor"))
        at = at->parent();
    return give(L, at);
}

int findFirstDescendant(lua_State* L)
{
    raise(L, "FindFirstDescendant is not enabled");
}

} // namespace

void addNavigation(Behaviours& all)
{
    constexpr Reach kAll = Reach::Everywhere;
    auto isOfClass = [](lua_State* L) { return give(L, isA(L, Instance::self(L), checkText(L, 2))); };
    all.push_back({.className = "Object", .methods = {{"IsA", isOfClass, kAll}}});
    all.push_back({
        .className = "Instance",
        .methods = {
            {"FindFirstChild", findChild<Match::ByName>, kAll},
            {"FindFirstChildOfClass", findChild<Match::ByClass>, kAll},
            {"FindFirstChildWhichIsA", findChild<Match::ByIsA>, kAll},
            {"FindFirstAncestor", findAncestor<Match::ByName>, kAll},
            {"FindFirstAncestorOfClass", findAncestor<Match::ByClass>, kAll},
            {"FindFirstAncestorWhichIsA", findAncestor<Match::ByIsA>, kAll},
            {"WaitForChild", waitForChild, kAll},
            {"GetChildren", getChildren, kAll},
            {"GetDescendants", getDescendants, kAll},
            {"GetFullName", [](lua_State* L) { return give(L, Instance::self(L).fullName()); }, kAll},
            {"IsAncestorOf", isRelated<true>, kAll},
            {"IsDescendantOf", isRelated<false>, kAll},
            {"GetActor", getActor},
            {"FindFirstDescendant", findFirstDescendant}
        },
    });
}

} // namespace mohs
