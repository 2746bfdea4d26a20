#include "roblox/types/capabilities.h"

#include "roblox/needs_engine.h"
#include "roblox/types/binding.h"
#include "roblox/types/families.h"

namespace mohs::binding
{

namespace
{

using Members = decltype(SecurityCapabilities::members);

/// The arguments from `first` on, each an item or a set.
Members checkMembers(lua_State* L, int first)
{
    Members members;
    for (int index = first; index <= lua_gettop(L); ++index)
    {
        if (const auto* set = userdataAt<SecurityCapabilities>(L, index))
            members |= set->members;
        else
            members.set(checkEnumItem(L, index, "SecurityCapability").value);
    }
    return members;
}

int create(lua_State* L)
{
    return result(L, SecurityCapabilities{checkMembers(L, 1)});
}

int fromCurrent(lua_State* L)
{
    needEngine(L, "SecurityCapabilities.fromCurrent");
}

int add(lua_State* L)
{
    Members own = check<SecurityCapabilities>(L, 1).members;
    return result(L, SecurityCapabilities{own | checkMembers(L, 2)});
}

int remove(lua_State* L)
{
    Members own = check<SecurityCapabilities>(L, 1).members;
    return result(L, SecurityCapabilities{own & ~checkMembers(L, 2)});
}

int containsAll(lua_State* L)
{
    Members own = check<SecurityCapabilities>(L, 1).members;
    return result(L, (checkMembers(L, 2) & ~own).none());
}

std::string text(const SecurityCapabilities& set)
{
    Strings names;
    for (const EnumItem& item : findEnum("SecurityCapability")->items)
        if (set.members.test(item.value))
            names.emplace_back(item.name);
    return join(names, " | ");
}

constexpr DataType kCapabilities = {
    .type = Type::SecurityCapabilities,
    .constructors = {{"new", create}, {"fromCurrent", fromCurrent}},
    .methods = {{"Add", add}, {"Remove", remove}, {"Contains", containsAll}},
    .metamethods = {{"__eq", equal<SecurityCapabilities>}, {"__tostring", bound<text>}},
};

} // namespace

void openCapabilities(lua_State* L)
{
    open(L, kCapabilities);
}

} // namespace mohs::binding
