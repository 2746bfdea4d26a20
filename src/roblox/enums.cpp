#include "roblox/enums.h"

#include "roblox/userdata.h"

#include <cassert>
#include <cstring>

// The userdata of an enum or an item holds a pointer into the constant tables. The registry keeps it by that pointer.
namespace mohs
{

namespace
{

constexpr int kItemTag = tagOf(Type::EnumItem);

/// Pushes the one userdata for `target`, and says whether it is new.
bool pushOnce(lua_State* L, const void* target, int tag)
{
    lua_rawcheckstack(L, 6);
    void* key = const_cast<void*>(target);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) != LUA_TNIL)
        return false;
    lua_pop(L, 1);
    std::memcpy(
        lua_newuserdatataggedwithmetatable(L, sizeof target, tag), static_cast<const void*>(&target), sizeof target
    );
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
    return true;
}

template<class T>
const T* targetAt(lua_State* L, int index, int tag)
{
    void* data = lua_touserdatatagged(L, index, tag);
    return data ? *static_cast<const T**>(data) : nullptr;
}

const Enum& selfEnum(lua_State* L)
{
    const Enum* type = targetAt<Enum>(L, 1, EnumTag);
    if (!type)
        luaL_typeerror(L, 1, "Enum");
    return *type;
}

const EnumItem& selfItem(lua_State* L)
{
    const EnumItem* item = toEnumItem(L, 1);
    if (!item)
        luaL_typeerror(L, 1, "EnumItem");
    return *item;
}

const EnumItem* itemOfValue(const Enum& type, double value)
{
    return value >= INT32_MIN && value <= INT32_MAX ? type.find(static_cast<int>(value)) : nullptr;
}

int giveItemOrNil(lua_State* L, const EnumItem* item)
{
    if (item)
        pushEnumItem(L, *item);
    else
        lua_pushnil(L);
    return 1;
}

int getEnumItems(lua_State* L)
{
    pushList(L, selfEnum(L).items, [&](const EnumItem& item) { pushEnumItem(L, item); });
    return 1;
}

int fromName(lua_State* L)
{
    const Enum& type = selfEnum(L);
    return giveItemOrNil(L, type.find(checkText(L, 2)));
}

int fromValue(lua_State* L)
{
    const Enum& type = selfEnum(L);
    return giveItemOrNil(L, itemOfValue(type, luaL_checknumber(L, 2)));
}

int getEnums(lua_State* L)
{
    pushList(L, allEnums(), [&](const Enum& type) { pushEnum(L, type); });
    return 1;
}

int itemIsA(lua_State* L)
{
    const EnumItem& item = selfItem(L);
    lua_pushboolean(L, item.type->name == checkText(L, 2));
    return 1;
}

/// In the `__index` of a table of members: keeps the value on top, so that the next read calls nothing.
int remember(lua_State* L)
{
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, 1);
    return 1;
}

int findInEnum(lua_State* L)
{
    const Enum& type = *targetAt<Enum>(L, lua_upvalueindex(1), EnumTag);
    std::string_view name = checkText(L, 2);
    if (const EnumItem* item = type.find(name))
        pushEnumItem(L, *item);
    else if (name == "GetEnumItems")
        lua_pushcfunction(L, getEnumItems, "GetEnumItems");
    else if (name == "FromName")
        lua_pushcfunction(L, fromName, "FromName");
    else if (name == "FromValue")
        lua_pushcfunction(L, fromValue, "FromValue");
    else
        raiseNoMember(L, name, format("\"Enum.{}\"", type.name));
    return remember(L);
}

int findInEnums(lua_State* L)
{
    std::string_view name = checkText(L, 2);
    if (const Enum* type = findEnum(name))
        pushEnum(L, *type);
    else if (name == "GetEnums")
        lua_pushcfunction(L, getEnums, "GetEnums");
    else
        raiseNoMember(L, name, "\"Enum\"");
    return remember(L);
}

int indexItem(lua_State* L)
{
    const EnumItem& item = selfItem(L);
    std::string_view name = checkText(L, 2);
    if (name == "Name")
        pushText(L, item.name);
    else if (name == "Value")
        lua_pushinteger(L, item.value);
    else if (name == "EnumType")
        pushEnum(L, *item.type);
    else if (name == "IsA")
        lua_pushvalue(L, lua_upvalueindex(1));
    else
        raiseNoMember(L, name, format("\"{}\"", fullNameOf(item)));
    return 1;
}

/// Gives the new userdata on top a metatable of its own, whose `__index` is a table that `find` fills on demand.
void addLazyMembers(lua_State* L, lua_CFunction find)
{
    lua_getmetatable(L, -1);
    lua_clonetable(L, -1);
    lua_remove(L, -2);

    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, -4);
    lua_pushcclosure(L, find, "__index", 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);

    lua_setfield(L, -2, "__index");
    lua_setreadonly(L, -1, true);
    lua_setmetatable(L, -2);
}

int enumsToString(lua_State* L)
{
    pushText(L, "Enums");
    return 1;
}

int enumToString(lua_State* L)
{
    pushText(L, selfEnum(L).name);
    return 1;
}

int itemToString(lua_State* L)
{
    pushText(L, fullNameOf(selfItem(L)));
    return 1;
}

} // namespace

void openEnumTypes(lua_State* L)
{
    pushNewMetatable(L, "Enums", enumsToString);
    lua_setuserdatametatable(L, EnumsTag);

    pushNewMetatable(L, "Enum", enumToString);
    lua_setuserdatametatable(L, EnumTag);

    pushNewMetatable(L, "EnumItem", itemToString);
    lua_pushcfunction(L, itemIsA, "IsA");
    lua_pushcclosure(L, indexItem, "__index", 1);
    lua_setfield(L, -2, "__index");
    lua_setreadonly(L, -1, true);
    lua_setuserdatametatable(L, kItemTag);
}

void pushEnums(lua_State* L)
{
    static constexpr char kRegistryKey = 0;
    if (pushOnce(L, &kRegistryKey, EnumsTag))
        addLazyMembers(L, findInEnums);
}

void pushEnum(lua_State* L, const Enum& type)
{
    if (pushOnce(L, &type, EnumTag))
        addLazyMembers(L, findInEnum);
}

void pushEnumItem(lua_State* L, const EnumItem& item)
{
    pushOnce(L, &item, kItemTag);
}

void pushEnumItem(lua_State* L, std::string_view type, std::string_view item)
{
    pushEnumItem(L, enumItem(type, item));
}

const EnumItem& enumItem(std::string_view type, std::string_view item)
{
    const Enum* found = findEnum(type);
    assert(found && found->find(item));
    return *found->find(item);
}

std::string fullNameOf(const EnumItem& item)
{
    return format("Enum.{}.{}", item.type->name, item.name);
}

const EnumItem* toEnumItem(lua_State* L, int index)
{
    return targetAt<EnumItem>(L, index, kItemTag);
}

const EnumItem* toEnumItem(lua_State* L, int index, std::string_view type)
{
    if (const EnumItem* item = toEnumItem(L, index))
        return item->type->name == type ? item : nullptr;

    const Enum* wanted = findEnum(type);
    if (wanted && lua_type(L, index) == LUA_TSTRING)
        return wanted->find(checkText(L, index));
    if (wanted && lua_type(L, index) == LUA_TNUMBER)
        return itemOfValue(*wanted, lua_tonumber(L, index));
    return nullptr;
}

const EnumItem& checkEnumItem(lua_State* L, int index, std::string_view type)
{
    const EnumItem* item = toEnumItem(L, index, type);
    if (!item)
        luaL_typeerror(L, index, format("Enum.{}", type).c_str());
    return *item;
}

const EnumItem& optionalEnumItem(lua_State* L, int index, std::string_view type, std::string_view fallback)
{
    return lua_isnoneornil(L, index) ? enumItem(type, fallback) : checkEnumItem(L, index, type);
}

} // namespace mohs
