#include "roblox/types/shared_table.h"

#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <cmath>

namespace mohs::binding
{

namespace
{

/// Deeper than this, a table is taken to hold itself.
constexpr int kDeepestNesting = 200;

/// The elements are the userdata's contents.
struct SharedTable
{
    int size = 0;
    bool isFrozen = false;
};

bool isSharedTable(lua_State* L, int index)
{
    return lua_userdatatag(L, index) == tagOf(Type::SharedTable);
}

SharedTable& checkShared(lua_State* L, int index)
{
    return *static_cast<SharedTable*>(luaL_checkudatatagged(L, index, tagOf(Type::SharedTable)));
}

SharedTable& checkWritable(lua_State* L, int index)
{
    SharedTable& shared = checkShared(L, index);
    if (shared.isFrozen)
        raise(L, "attempt to modify a frozen SharedTable");
    return shared;
}

void pushElements(lua_State* L, int index)
{
    pushContents(L, index, Type::SharedTable);
}

/// Replaces the table on top with a SharedTable that has it as its elements.
void wrapElements(lua_State* L, const SharedTable& shared)
{
    new (lua_newuserdatataggedwithmetatable(L, sizeof shared, tagOf(Type::SharedTable))) SharedTable(shared);
    lua_insert(L, -2);
    setContents(L);
}

void checkKey(lua_State* L, int index)
{
    if (lua_type(L, index) == LUA_TSTRING)
        return;
    double number = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : -1;
    if (!(number >= 0 && number <= UINT32_MAX && number == std::floor(number)))
        raise(L, "a SharedTable's key must be a string, or a whole number from 0 to 4294967295");
}

/// Replaces a data type on top with a copy, since some can be changed in place.
void detach(lua_State* L)
{
    if (!isPlainBytes(typeOfTag(lua_userdatatag(L, -1))))
        return;
    pushValue(L, *toValue(L, -1));
    lua_remove(L, -2);
}

void convertTable(lua_State* L, int depth);

/// Replaces the value on top with what a SharedTable would hold for it.
void convertElement(lua_State* L, int depth)
{
    if (lua_istable(L, -1))
        convertTable(L, depth);
    else if (isSharedTable(L, -1) || lua_isstring(L, -1))
        return;
    else if (toValue(L, -1) && !toInstance(L, -1))
        detach(L);
    else
        raise(L, format("a SharedTable cannot hold a value of type {}", luaL_typename(L, -1)));
}

void convertTable(lua_State* L, int depth)
{
    if (depth > kDeepestNesting)
        raise(L, "a table that holds itself cannot become a SharedTable");
    lua_rawcheckstack(L, 8);
    int source = lua_gettop(L);
    SharedTable shared;
    lua_newtable(L);
    for (int cursor = 0; (cursor = lua_rawiter(L, source, cursor)) >= 0;)
    {
        checkKey(L, -2);
        convertElement(L, depth + 1);
        lua_rawset(L, -3);
        ++shared.size;
    }
    wrapElements(L, shared);
    lua_remove(L, source);
}

/// Pushes the element of the first argument whose key is the second.
int getElement(lua_State* L)
{
    pushElements(L, 1);
    checkKey(L, 2);
    lua_pushvalue(L, 2);
    lua_rawget(L, -2);
    lua_remove(L, -2);
    detach(L);
    return 1;
}

/// Sets that element to the value on top.
int setElement(lua_State* L)
{
    SharedTable& shared = checkWritable(L, 1);
    convertElement(L, 0);
    int value = lua_gettop(L);
    getElement(L);
    shared.size += static_cast<int>(lua_isnil(L, -1)) - static_cast<int>(lua_isnil(L, value));

    pushElements(L, 1);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, value);
    lua_rawset(L, -3);
    return 0;
}

int create(lua_State* L)
{
    lua_settop(L, 1);
    if (lua_isnil(L, 1))
        lua_newtable(L);
    else
        luaL_checktype(L, 1, LUA_TTABLE);
    convertTable(L, 0);
    return 1;
}

int clear(lua_State* L)
{
    checkWritable(L, 1).size = 0;
    pushElements(L, 1);
    lua_cleartable(L, -1);
    return 0;
}

/// Replaces the SharedTable on top with a shallow clone.
void cloneTop(lua_State* L, bool isFrozen)
{
    SharedTable shared{checkShared(L, -1).size, isFrozen};
    pushElements(L, -1);
    lua_clonetable(L, -1);
    lua_replace(L, -3);
    lua_pop(L, 1);
    wrapElements(L, shared);
}

/// Each SharedTable is cloned once, however often it is reached, so cycles end.
int cloneDeeply(lua_State* L, bool isFrozen)
{
    lua_newtable(L);
    int cloneByOriginal = lua_gettop(L);
    lua_newtable(L);
    int clones = lua_gettop(L);
    int count = 0;

    auto replaceWithClone = [&]
    {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, cloneByOriginal) == LUA_TNIL)
        {
            lua_pop(L, 1);
            lua_pushvalue(L, -1);
            cloneTop(L, isFrozen);
            lua_pushvalue(L, -1);
            lua_rawseti(L, clones, ++count);
            lua_pushvalue(L, -2);
            lua_pushvalue(L, -2);
            lua_rawset(L, cloneByOriginal);
        }
        lua_remove(L, -2);
    };

    lua_pushvalue(L, 1);
    replaceWithClone();
    for (int next = 1; next <= count; ++next)
    {
        lua_rawgeti(L, clones, next);
        pushElements(L, -1);
        int elements = lua_gettop(L);
        for (int cursor = 0; (cursor = lua_rawiter(L, elements, cursor)) >= 0;)
        {
            if (isSharedTable(L, -1))
                replaceWithClone();
            lua_rawset(L, elements);
        }
        lua_pop(L, 2);
    }
    return 1;
}

template<bool IsFrozen>
int clone(lua_State* L)
{
    checkShared(L, 1);
    if (luaL_optboolean(L, 2, false))
        return cloneDeeply(L, IsFrozen);
    lua_settop(L, 1);
    cloneTop(L, IsFrozen);
    return 1;
}

int increment(lua_State* L)
{
    checkWritable(L, 1);
    double delta = luaL_checknumber(L, 3);
    getElement(L);
    if (lua_type(L, -1) != LUA_TNUMBER)
        raise(
            L, format("attempt to increment an element of a SharedTable that is {}, not a number", luaL_typename(L, -1))
        );
    double before = lua_tonumber(L, -1);
    lua_pushnumber(L, before + delta);
    setElement(L);
    return result(L, before);
}

int update(lua_State* L)
{
    checkWritable(L, 1);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    lua_settop(L, 3);
    getElement(L);
    lua_call(L, 1, 1);
    return setElement(L);
}

int isFrozen(lua_State* L)
{
    return result(L, checkShared(L, 1).isFrozen);
}

int size(lua_State* L)
{
    return result(L, checkShared(L, 1).size);
}

int nextElement(lua_State* L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    if (!lua_next(L, 1))
        return 0;
    detach(L);
    return 2;
}

/// A loop sees the elements as they were when it began.
int iterate(lua_State* L)
{
    pushElements(L, 1);
    lua_pushcfunction(L, nextElement, nullptr);
    lua_clonetable(L, -2);
    return 2;
}

constexpr DataType kSharedTable = {
    .type = Type::SharedTable,
    .constructors =
        {
            {"new", create},
            {"clear", clear},
            {"clone", clone<false>},
            {"cloneAndFreeze", clone<true>},
            {"increment", increment},
            {"isFrozen", isFrozen},
            {"size", size},
            {"update", update},
        },
    .metamethods = {{"__index", getElement}, {"__newindex", setElement}, {"__iter", iterate}},
};

} // namespace

void openSharedTable(lua_State* L)
{
    open(L, kSharedTable);
}

} // namespace mohs::binding

void mohs::pushEmptySharedTable(lua_State* L)
{
    lua_newtable(L);
    binding::wrapElements(L, {});
}
