#include "roblox/types/binding.h"

#include <algorithm>
#include <cmath>

namespace mohs
{

std::string_view checkBytes(lua_State* L, int index, Type type)
{
    const void* bytes = lua_touserdatatagged(L, index, tagOf(type));
    if (!bytes)
        luaL_typeerror(L, index, typeNameOf(type));
    return {static_cast<const char*>(bytes), static_cast<size_t>(lua_objlen(L, index))};
}

namespace binding
{

namespace
{

constexpr int kContentsSlot = 1;

/// Each member's name is a whole string literal, so a zero ends it.
const char* literalOf(std::string_view name)
{
    return name.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
}

const DataType& runningType(lua_State* L)
{
    return *static_cast<const DataType*>(lua_tolightuserdata(L, lua_upvalueindex(1)));
}

/// The same function every time.
int giveMethod(lua_State* L, const Function& method)
{
    void* key = const_cast<Function*>(&method);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) != LUA_TNIL)
        return 1;
    lua_pushcfunction(L, method.call, literalOf(method.name));
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
    return 1;
}

int readMember(lua_State* L)
{
    const DataType& dataType = runningType(L);
    std::string_view name = checkText(L, 2);
    if (const Field* field = dataType.fields.find(name))
        return field->get(L);
    if (const Function* method = dataType.methods.find(name))
        return giveMethod(L, *method);
    raiseNoMember(L, name, typeNameOf(dataType.type));
}

int assignMember(lua_State* L)
{
    const DataType& dataType = runningType(L);
    std::string_view name = checkText(L, 2);
    const Field* field = dataType.fields.find(name);
    if (field && field->set)
        return field->set(L);
    if (!field && std::ranges::any_of(dataType.fields, [](const Field& other) { return other.set != nullptr; }))
        raiseNoMember(L, name, typeNameOf(dataType.type));
    raiseCannotAssign(L, name);
}

int callMethod(lua_State* L)
{
    const DataType& dataType = runningType(L);
    const char* called = lua_namecallatom(L, nullptr);
    std::string_view name = called ? called : "";
    if (const Function* method = dataType.methods.find(name))
        return method->call(L);
    raiseNoMember(L, name, typeNameOf(dataType.type));
}

int giveTypeName(lua_State* L)
{
    return result(L, luaL_typename(L, 1));
}

void setDispatcher(lua_State* L, const DataType& dataType, const char* event, lua_CFunction call, const char* debugName)
{
    lua_pushlightuserdata(L, const_cast<DataType*>(&dataType));
    lua_pushcclosure(L, call, debugName, 1);
    lua_setfield(L, -2, event);
}

void pushMetatable(lua_State* L, const DataType& dataType)
{
    lua_createtable(L, 0, 6 + dataType.metamethods.size());
    setField(L, "__type", typeNameOf(dataType.type));
    setField(L, "__metatable", kLockedMetatable);
    // Roblox's errors name no metamethod. For `__namecall`, Luau puts the method's name in its place.
    setDispatcher(L, dataType, "__index", readMember, nullptr);
    setDispatcher(L, dataType, "__newindex", assignMember, nullptr);
    if (dataType.methods.size() > 0)
        setDispatcher(L, dataType, "__namecall", callMethod, "__namecall");
    if (dataType.type != Type::Vector3 && !dataType.metamethods.find("__tostring"))
        setDispatcher(L, dataType, "__tostring", giveTypeName, nullptr);
    for (const Function& metamethod : dataType.metamethods)
    {
        lua_pushcfunction(L, metamethod.call, nullptr);
        lua_setfield(L, -2, literalOf(metamethod.name));
    }
    lua_setreadonly(L, -1, true);
}

/// Pops it.
void setVectorMetatable(lua_State* L)
{
    push(L, Vector3());
    lua_insert(L, -2);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

void openLibrary(lua_State* L, const DataType& dataType)
{
    lua_createtable(L, 0, dataType.constructors.size());
    for (const Function& constructor : dataType.constructors)
    {
        lua_pushcfunction(L, constructor.call, literalOf(constructor.name));
        lua_setfield(L, -2, literalOf(constructor.name));
    }
    if (dataType.addConstants)
        dataType.addConstants(L);
    lua_setglobal(L, typeNameOf(dataType.type));
}

/// The sign of a NaN depends on the processor, so it is left out.
std::string withDigits(float number, int digits)
{
    return std::isnan(number) ? "nan" : format("{:.{}g}", static_cast<double>(number), digits);
}

} // namespace

void open(lua_State* L, const DataType& dataType)
{
    pushMetatable(L, dataType);
    if (dataType.type == Type::Vector3)
        setVectorMetatable(L);
    else
        lua_setuserdatametatable(L, tagOf(dataType.type));

    for (const Field& field : dataType.fields)
        if (field.getDirectly)
            lua_registeruserdatadirectfieldget(L, tagOf(dataType.type), literalOf(field.name), field.getDirectly);
    openLibrary(L, dataType);
}

int results(lua_State* L, std::initializer_list<float> numbers)
{
    for (float number : numbers)
        lua_pushnumber(L, number);
    return static_cast<int>(numbers.size());
}

std::string listed(std::initializer_list<float> numbers)
{
    Strings parts;
    for (float number : numbers)
        parts.push_back(withDigits(number, 9));
    return join(parts, ", ");
}

std::string brief(float number)
{
    return withDigits(number, 6);
}

void setContents(lua_State* L)
{
    lua_getmetatable(L, -2);
    lua_clonetable(L, -1);
    lua_remove(L, -2);
    lua_insert(L, -2);
    lua_rawseti(L, -2, kContentsSlot);
    lua_setreadonly(L, -1, true);
    lua_setmetatable(L, -2);
}

void pushContents(lua_State* L, int index, Type type)
{
    if (lua_userdatatag(L, index) != tagOf(type))
        luaL_typeerror(L, index, typeNameOf(type));
    lua_getmetatable(L, index);
    lua_rawgeti(L, -1, kContentsSlot);
    lua_remove(L, -2);
}

} // namespace binding

} // namespace mohs
