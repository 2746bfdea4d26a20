#include "sim/object.h"

#include "vm/roblox/roblox.h"

namespace mohs
{

namespace
{

Object& self(lua_State* L)
{
    return Object::self(L, "Instance");
}

int waitForChild(lua_State* L)
{
    Object& object = self(L);
    object.loadChildren();
    if (const Instance* child = object.find(checkText(L, 2)))
        return pushInstance(L, child), 1;
    if (lua_isyieldable(L))
        object.waitForChild(
            L, checkText(L, 2), lua_isnoneornil(L, 3) ? std::nullopt : std::optional(luaL_checknumber(L, 3))
        );
    return lua_yield(L, 0);
}

int setAttribute(lua_State* L)
{
    constexpr size_t kMaxNameLength = 100;
    Object& object = self(L);
    std::string_view name = checkText(L, 2);
    auto isAllowed = [](char letter)
    { return std::isalnum(static_cast<unsigned char>(letter)) || contains("._-/", std::string_view(&letter, 1)); };
    if (name.size() > kMaxNameLength || name.starts_with("RBX") || !std::ranges::all_of(name, isAllowed))
        raise(
            L,
            format(
                "\"{}\" cannot name an attribute: use at most {} letters, digits and . _ - /, and do not start with "
                "RBX",
                name,
                kMaxNameLength
            )
        );
    object.setAttribute(L, name, checkPlainValue(L, 3));
    return 0;
}

int isA(lua_State* L)
{
    lua_pushboolean(L, self(L).isA(checkText(L, 2)));
    return 1;
}

/// Only the class tables know what a simulated class inherits.
bool pushProperty(lua_State* L, Object& object, std::string_view name)
{
    if (name == "IsA" && object.type)
        lua_pushcfunction(L, isA, "IsA");
    return name == "IsA" && object.type;
}

} // namespace

Json checkPlainValue(lua_State* L, int index)
{
    if (lua_type(L, index) == LUA_TSTRING)
        return std::string(checkText(L, index));
    if (lua_type(L, index) == LUA_TNUMBER)
        return lua_tonumber(L, index);
    if (lua_isboolean(L, index))
        return lua_toboolean(L, index) != 0;
    if (!lua_isnoneornil(L, index))
        touchEngine(L, format("a property or attribute that holds a {}", luaL_typename(L, index)));
    return {};
}

const Class& instanceClass()
{
    static const Class kClass{
        .name = "Instance",
        .methods =
            {{"WaitForChild", waitForChild},
             {"Destroy", [](lua_State* L) { return self(L).destroy(L), 0; }},
             {"SetAttribute", setAttribute},
             {"GetAttributeChangedSignal",
              [](lua_State* L) { return self(L).signal(format("attribute {}", checkText(L, 2))).push(L), 1; }},
             {"GetPropertyChangedSignal",
              [](lua_State* L) { return self(L).signal(format("property {}", checkText(L, 2))).push(L), 1; }}},
        .signals = {"AncestryChanged", "AttributeChanged", "Changed", "ChildAdded", "ChildRemoved", "Destroying"},
        .pushProperty = pushProperty,
    };
    return kClass;
}

} // namespace mohs
