#include "roblox/types/int16_vectors.h"

#include "roblox/needs_engine.h"
#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <cmath>

namespace mohs
{

int16_t toInt16(double number)
{
    return static_cast<int16_t>(binding::toInt32(number));
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

template<size_t Size>
int create(lua_State* L)
{
    Int16Vector<Size> vector;
    for (size_t i = 0; i < Size; ++i)
        vector.parts[i] = toInt16(std::floor(lua_tonumber(L, static_cast<int>(i) + 1)));
    return result(L, vector);
}

template<size_t Size, size_t Index>
int16_t part(const Int16Vector<Size>& vector)
{
    return vector.parts[Index];
}

template<size_t Size, class Operation>
Int16Vector<Size> partByPart(Int16Vector<Size> left, const Int16Vector<Size>& right)
{
    for (size_t i = 0; i < Size; ++i)
        left.parts[i] = static_cast<int16_t>(Operation()(left.parts[i], right.parts[i]));
    return left;
}

template<size_t Size>
Int16Vector<Size> scaled(Int16Vector<Size> vector, double factor)
{
    for (int16_t& each : vector.parts)
        each = toInt16(each * factor);
    return vector;
}

template<size_t Size>
int multiply(lua_State* L)
{
    if (lua_isnumber(L, 1))
        return result(L, scaled(check<Int16Vector<Size>>(L, 2), lua_tonumber(L, 1)));
    if (lua_isnumber(L, 2))
        return bound<scaled<Size>>(L);
    return bound<partByPart<Size, std::multiplies<>>>(L);
}

/// As documented: by a vector it rounds down, and by a number toward zero.
template<size_t Size>
int divide(lua_State* L)
{
    auto vector = check<Int16Vector<Size>>(L, 1);
    bool isByNumber = lua_isnumber(L, 2) != 0;
    for (size_t i = 0; i < Size; ++i)
    {
        double divisor = isByNumber ? lua_tonumber(L, 2) : check<Int16Vector<Size>>(L, 2).parts[i];
        if (divisor == 0)
            needEngine(L, format("{} divided by zero", typeNameOf(vector.kType)));
        double quotient = vector.parts[i] / divisor;
        vector.parts[i] = toInt16(isByNumber ? quotient : std::floor(quotient));
    }
    return result(L, vector);
}

template<size_t Size>
Int16Vector<Size> negated(const Int16Vector<Size>& vector)
{
    return scaled(vector, -1);
}

template<size_t Size>
std::string text(const Int16Vector<Size>& vector)
{
    Strings parts;
    for (int16_t each : vector.parts)
        parts.push_back(std::to_string(each));
    return join(parts, ", ");
}

template<size_t Size>
constexpr Metamethods kOperators = {
    {"__add", bound<partByPart<Size, std::plus<>>>},
    {"__sub", bound<partByPart<Size, std::minus<>>>},
    {"__mul", multiply<Size>},
    {"__div", divide<Size>},
    {"__unm", bound<negated<Size>>},
    {"__eq", equal<Int16Vector<Size>>},
    {"__tostring", bound<text<Size>>},
};

constexpr DataType kVector2int16 = {
    .type = Type::Vector2int16,
    .constructors = {{"new", create<2>}},
    .fields = {field<part<2, 0>>("X"), field<part<2, 1>>("Y"), field<part<2, 0>>("x"), field<part<2, 1>>("y")},
    .metamethods = kOperators<2>,
};

constexpr DataType kVector3int16 = {
    .type = Type::Vector3int16,
    .constructors = {{"new", create<3>}},
    .fields =
        {
            field<part<3, 0>>("X"),
            field<part<3, 1>>("Y"),
            field<part<3, 2>>("Z"),
            field<part<3, 0>>("x"),
            field<part<3, 1>>("y"),
            field<part<3, 2>>("z"),
        },
    .metamethods = kOperators<3>,
};

int createRegion(lua_State* L)
{
    return result(L, Region3int16{argumentOr(L, 1, Vector3int16()), argumentOr(L, 2, Vector3int16())});
}

std::string regionText(const Region3int16& region)
{
    return format("{}; {}", text(region.min), text(region.max));
}

constexpr DataType kRegion3int16 = {
    .type = Type::Region3int16,
    .constructors = {{"new", createRegion}},
    .fields = {field<&Region3int16::min>("Min"), field<&Region3int16::max>("Max")},
    .metamethods = {{"__eq", equal<Region3int16>}, {"__tostring", bound<regionText>}},
};

} // namespace

void openInt16Vectors(lua_State* L)
{
    open(L, kVector2int16);
    open(L, kVector3int16);
    open(L, kRegion3int16);
}

} // namespace mohs::binding
