#include "roblox/value.h"

#include "roblox/enums.h"
#include "vm/stack.h"

#include <cmath>
#include <cstring>

namespace mohs
{

namespace
{

struct Pusher
{
    lua_State* L;

    void operator()(std::monostate) const { lua_pushnil(L); }
    void operator()(bool flag) const { lua_pushboolean(L, flag); }
    void operator()(double number) const { lua_pushnumber(L, number); }
    void operator()(const std::string& text) const { pushText(L, text); }
    void operator()(const Vector3& vector) const { lua_pushvector(L, vector.x, vector.y, vector.z); }
    void operator()(const EnumItem* item) const { pushEnumItem(L, *item); }
    void operator()(Instance* instance) const { pushInstance(L, instance); }

    void operator()(const Datum& datum) const
    {
        void* data = lua_newuserdatataggedwithmetatable(L, datum.bytes.size(), tagOf(datum.type));
        std::memcpy(data, datum.bytes.data(), datum.bytes.size());
    }
};

std::optional<Value> valueOfUserdata(lua_State* L, int index)
{
    if (const EnumItem* item = toEnumItem(L, index))
        return item;
    if (Instance* instance = toInstance(L, index))
        return instance;

    Type type = typeOfTag(lua_userdatatag(L, index));
    if (!isPlainBytes(type))
        return std::nullopt;
    return Datum{type, std::string(static_cast<const char*>(lua_touserdata(L, index)), lua_objlen(L, index))};
}

/// What a processor makes of a number that an integer of `bits` bits cannot hold: the lowest one.
double fitInteger(double whole, int bits)
{
    double limit = std::ldexp(1.0, bits - 1);
    return whole >= -limit && whole < limit ? whole + 0.0 : -limit;
}

std::optional<Value> coerceNumber(lua_State* L, int index, Type type)
{
    int isNumber = 0;
    double number = lua_tonumberx(L, index, &isNumber);
    if (!isNumber)
        return std::nullopt;
    return roundedFor(type, number);
}

std::optional<Value> coerceText(lua_State* L, int index)
{
    if (!lua_isstring(L, index))
        return std::nullopt;
    // A copy, since reading a number as text changes it on the stack.
    lua_pushvalue(L, index);
    std::string text(checkText(L, -1));
    lua_pop(L, 1);
    return text;
}

bool holdsOnlyFloats(Type type)
{
    switch (type)
    {
    case Type::CFrame:
    case Type::Color3:
    case Type::ColorSequence:
    case Type::NumberRange:
    case Type::NumberSequence:
    case Type::Ray:
    case Type::Rect:
    case Type::Vector2:
        return true;
    default:
        return false;
    }
}

float floatAt(const std::string& bytes, size_t offset)
{
    float number = 0;
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

} // namespace

bool Datum::operator==(const Datum& other) const
{
    if (type != other.type || bytes.size() != other.bytes.size())
        return false;
    if (!holdsOnlyFloats(type))
        return bytes == other.bytes;
    for (size_t offset = 0; offset < bytes.size(); offset += sizeof(float))
        if (floatAt(bytes, offset) != floatAt(other.bytes, offset))
            return false;
    return true;
}

double roundedFor(Type type, double number)
{
    switch (type)
    {
    case Type::Int32:
        return fitInteger(std::trunc(number), 32);
    case Type::Int64:
        return fitInteger(std::round(number), 64);
    case Type::Float:
        return static_cast<float>(number);
    default:
        return number;
    }
}

void pushValue(lua_State* L, const Value& value)
{
    std::visit(Pusher{L}, value);
}

std::optional<Value> toValue(lua_State* L, int index)
{
    switch (lua_type(L, index))
    {
    case LUA_TNONE:
    case LUA_TNIL:
        return Value();
    case LUA_TBOOLEAN:
        return lua_toboolean(L, index) != 0;
    case LUA_TNUMBER:
        return lua_tonumber(L, index);
    case LUA_TSTRING:
        return std::string(checkText(L, index));
    case LUA_TVECTOR:
    {
        const float* vector = lua_tovector(L, index);
        return Vector3{vector[0], vector[1], vector[2]};
    }
    case LUA_TUSERDATA:
        return valueOfUserdata(L, index);
    default:
        return std::nullopt;
    }
}

std::optional<Value> toPropertyValue(lua_State* L, int index, const Member& property)
{
    switch (property.type)
    {
    case Type::Unknown:
        return std::nullopt;
    case Type::Bool:
        return lua_toboolean(L, index) != 0;
    case Type::Int32:
    case Type::Int64:
    case Type::Float:
    case Type::Double:
        return coerceNumber(L, index, property.type);
    case Type::String:
        return coerceText(L, index);
    case Type::EnumItem:
        if (const EnumItem* item = toEnumItem(L, index, property.typeName))
            return item;
        return std::nullopt;
    case Type::Instance:
        return lua_isnil(L, index) || toInstance(L, index) ? toValue(L, index) : std::nullopt;
    case Type::Vector3:
        return lua_isvector(L, index) ? toValue(L, index) : std::nullopt;
    case Type::PhysicalProperties:
        // Nil stands for those of the part's material.
        if (lua_isnil(L, index))
            return Value();
        [[fallthrough]];
    default:
        return lua_userdatatag(L, index) == tagOf(property.type) ? toValue(L, index) : std::nullopt;
    }
}

} // namespace mohs
