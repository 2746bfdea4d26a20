#include "sim/record.h"

#include "roblox/type.h"
#include "roblox/userdata.h"
#include "vm/runtime.h"

// A record's metatable also holds its fields and methods, so that making one costs a single copy of a table.
namespace mohs
{

namespace
{

struct Box
{
    HeapObject* universe;
    const Record::Type* type;
    void* self;
};

Box* boxAt(lua_State* L, int index)
{
    return static_cast<Box*>(lua_touserdatatagged(L, index, RecordTag));
}

int readField(lua_State* L)
{
    std::string_view name = checkText(L, 2);
    lua_getmetatable(L, 1);
    lua_pushvalue(L, 2);
    if (!name.starts_with("__") && lua_rawget(L, -2) != LUA_TNIL)
        return 1;
    const Box& box = *boxAt(L, 1);
    if (box.type->pushOther && box.type->pushOther(L, box.self, lua_tostring(L, 2)))
        return 1;

    Strings names;
    lua_getmetatable(L, 1);
    for (int at = 0; (at = lua_rawiter(L, -1, at)) >= 0; lua_pop(L, 2))
        names.emplace_back(checkText(L, -2));
    raise(L, format("{} is not a valid member of {}.{}", name, box.type->name, suggestion(name, names)));
}

int writeField(lua_State* L)
{
    raise(L, format("{}.{} cannot be set", boxAt(L, 1)->type->name, checkText(L, 2)));
}

int toString(lua_State* L)
{
    if (!luaL_getmetafield(L, 1, "__text"))
        lua_pushstring(L, boxAt(L, 1)->type->name);
    return 1;
}

/// The registry keeps it by the type's name.
void pushSharedMembers(lua_State* L, const Record::Type& type)
{
    if (lua_rawgetfield(L, LUA_REGISTRYINDEX, type.name) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    Heap::traceUserdata(L, RecordTag);
    pushNewMetatable(L, type.name, toString);
    setFunctions(L, {{"__index", readField}, {"__newindex", writeField}});
    for (const luaL_Reg& method : type.methods)
        setFunctions(L, {method});
    lua_pushvalue(L, -1);
    lua_rawsetfield(L, LUA_REGISTRYINDEX, type.name);
}

} // namespace

Record::Record(lua_State* L, const Type& type, HeapObject& universe, void* self)
    : L(L)
    , index(lua_gettop(L) + 1)
{
    Heap::Pins pins(Runtime::of(L).heap, &universe);
    lua_rawcheckstack(L, 8);
    pushSharedMembers(L, type);
    lua_clonetable(L, -1);
    *static_cast<Box*>(lua_newuserdatatagged(L, sizeof(Box), RecordTag)) = {&universe, &type, self};
    lua_replace(L, index);
    lua_setmetatable(L, index);
}

void* Record::selfAt(lua_State* L, int index, const Type& type)
{
    const Box* box = boxAt(L, index);
    return box && box->type == &type ? box->self : nullptr;
}

Record& Record::set(const char* name, const Json& value)
{
    pushJson(L, value);
    return take(name);
}

Record& Record::take(const char* name)
{
    lua_getmetatable(L, index);
    lua_insert(L, -2);
    lua_rawsetfield(L, -2, name);
    lua_pop(L, 1);
    return *this;
}

} // namespace mohs
