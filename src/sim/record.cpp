#include "sim/record.h"

#include "sim/simulator.h"
#include "vm/roblox/instance_members.h"
#include "vm/roblox/roblox.h"

// A record's metatable also holds its fields and methods, so that making one costs a single copy of a table.
namespace mohs
{

namespace
{

struct Box
{
    const Class* type;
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

    const Class& type = Record::called(L).type();
    if (std::string_view(type.typeName) == "Instance" && isMemberOfEveryInstance(name))
        touchEngine(L, format("{}.{}", type.name, name));
    Strings names;
    lua_getmetatable(L, 1);
    for (int at = 0; (at = lua_rawiter(L, -1, at)) >= 0; lua_pop(L, 2))
        names.emplace_back(checkText(L, -2));
    raise(L, format("{} is not a valid member of {}.{}", name, type.name, suggestion(name, names)));
}

int writeField(lua_State* L)
{
    const Class& type = Record::called(L).type();
    const char* name = luaL_checkstring(L, 2);
    if (std::ranges::find(type.settable, name, &Json::Object::value_type::first) == type.settable.end())
        raise(L, format("{}.{} cannot be set", type.name, name));
    lua_getmetatable(L, 1);
    lua_rawgetfield(L, -1, name);
    luaL_checktype(L, 3, lua_type(L, -1));
    lua_pushvalue(L, 3);
    lua_rawsetfield(L, -3, name);
    return 0;
}

int isA(lua_State* L)
{
    std::string_view name = checkText(L, 2);
    lua_pushboolean(L, Record::called(L).type().isA(name));
    return 1;
}

int toString(lua_State* L)
{
    if (!luaL_getmetafield(L, 1, "__text"))
        pushText(L, Record::called(L).type().name);
    return 1;
}

void addMembers(lua_State* L, const Class& type)
{
    setFunctions(L, {{"__index", readField}, {"__newindex", writeField}, {"__tostring", toString}});
    Json::Object fields = type.settable;
    fields.emplace_back("__type", std::string(type.typeName));
    fields.emplace_back("__metatable", std::string("The metatable is locked"));
    if (std::string_view(type.typeName) == "Instance")
    {
        setFunctions(L, {{"IsA", isA}, {"Destroy", [](lua_State* /*L*/) { return 0; }}});
        fields.insert(fields.end(), {{"ClassName", std::string(type.name)}, {"Name", std::string(type.name)}});
    }
    for (const auto& [name, value] : fields)
    {
        pushJson(L, value);
        lua_rawsetfield(L, -2, name.c_str());
    }
}

} // namespace

Record::Record(lua_State* L, int index)
    : L(L)
    , index(index)
{
}

Record::Record(lua_State* L, const Class& type, void* self)
    : Record(L, lua_gettop(L) + 1)
{
    lua_rawcheckstack(L, 8);
    *static_cast<Box*>(lua_newuserdatatagged(L, sizeof(Box), RecordTag)) = {&type, self};
    if (Simulator::of(L).pushMethods(L, type))
        addMembers(L, type);
    lua_clonetable(L, -1);
    lua_setmetatable(L, index);
    lua_pop(L, 1);
}

const Class* Record::classAt(lua_State* L, int index)
{
    return boxAt(L, index) ? boxAt(L, index)->type : nullptr;
}

Record Record::at(lua_State* L, int index, const Class& type)
{
    if (classAt(L, index) != &type && index == 1)
        raiseMissingColon(L);
    if (classAt(L, index) != &type)
        luaL_typeerror(L, index, std::string(type.name).c_str());
    return {L, lua_absindex(L, index)};
}

Record Record::called(lua_State* L)
{
    if (!boxAt(L, 1))
        raiseMissingColon(L);
    return {L, 1};
}

const Class& Record::type() const
{
    return *boxAt(L, index)->type;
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

int Record::push(const char* name) const
{
    lua_getmetatable(L, index);
    int type = lua_rawgetfield(L, -1, name);
    lua_remove(L, -2);
    return type;
}

std::string Record::text(const char* name) const
{
    push(name);
    std::string value = optionalText(L, -1).value_or("");
    lua_pop(L, 1);
    return value;
}

bool Record::flag(const char* name) const
{
    push(name);
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

void* Record::self() const
{
    return boxAt(L, index)->self;
}

} // namespace mohs
