#include "roblox/types/udim.h"

#include "roblox/types/binding.h"
#include "roblox/types/families.h"
#include "roblox/types/vector3.h"

namespace mohs
{

UDim UDim::from(double scale, double offset)
{
    // Adding zero turns -0 into 0, so that equal values have equal bytes.
    return {static_cast<float>(scale) + 0.0F, binding::toInt32(offset)};
}

UDim UDim::lerp(const UDim& goal, float alpha) const
{
    double pixels = offset + ((static_cast<double>(goal.offset) - offset) * alpha);
    return from(mix(scale, goal.scale, alpha), std::round(pixels));
}

UDim2 UDim2::lerp(const UDim2& goal, float alpha) const
{
    return {x.lerp(goal.x, alpha), y.lerp(goal.y, alpha)};
}

std::string textOf(const UDim& udim)
{
    return format("{}, {}", binding::listed({udim.scale}), udim.offset);
}

std::string textOf(const UDim2& udim2)
{
    return format("{{{}}}, {{{}}}", textOf(udim2.x), textOf(udim2.y));
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

/// From two numbers.
UDim udimAt(lua_State* L, int first)
{
    return UDim::from(lua_tonumber(L, first), lua_tonumber(L, first + 1));
}

int createUDim(lua_State* L)
{
    return result(L, udimAt(L, 1));
}

/// Offsets wrap around.
template<class Operation>
UDim combine(const UDim& a, const UDim& b)
{
    return {Operation()(a.scale, b.scale), static_cast<int32_t>(Operation()(int64_t{a.offset}, int64_t{b.offset}))};
}

UDim negated(const UDim& udim)
{
    return combine<std::minus<>>(UDim(), udim);
}

template<class T>
std::string text(const T& value)
{
    return textOf(value);
}

constexpr DataType kUDim = {
    .type = Type::UDim,
    .constructors = {{"new", createUDim}},
    .fields = {field<&UDim::scale>("Scale"), field<&UDim::offset>("Offset")},
    .metamethods = {
        {"__add", bound<combine<std::plus<>>>},
        {"__sub", bound<combine<std::minus<>>>},
        {"__unm", bound<negated>},
        {"__eq", equal<UDim>},
        {"__tostring", bound<text<UDim>>},
    },
};

int createUDim2(lua_State* L)
{
    if (const auto* x = userdataAt<UDim>(L, 1))
        return result(L, UDim2{*x, check<UDim>(L, 2)});
    return result(L, UDim2{udimAt(L, 1), udimAt(L, 3)});
}

int fromScale(lua_State* L)
{
    return result(L, UDim2{UDim::from(lua_tonumber(L, 1), 0), UDim::from(lua_tonumber(L, 2), 0)});
}

int fromOffset(lua_State* L)
{
    return result(L, UDim2{UDim::from(0, lua_tonumber(L, 1)), UDim::from(0, lua_tonumber(L, 2))});
}

template<class Operation>
UDim2 combineAxes(const UDim2& a, const UDim2& b)
{
    return {combine<Operation>(a.x, b.x), combine<Operation>(a.y, b.y)};
}

UDim2 negatedAxes(const UDim2& udim2)
{
    return {negated(udim2.x), negated(udim2.y)};
}

constexpr DataType kUDim2 = {
    .type = Type::UDim2,
    .constructors = {{"new", createUDim2}, {"fromScale", fromScale}, {"fromOffset", fromOffset}},
    .fields =
        {
            field<&UDim2::x>("X"),
            field<&UDim2::y>("Y"),
            field<&UDim2::x>("Width"),
            field<&UDim2::y>("Height"),
        },
    .methods = {{"Lerp", bound<&UDim2::lerp>}, {"lerp", bound<&UDim2::lerp>}},
    .metamethods = {
        {"__add", bound<combineAxes<std::plus<>>>},
        {"__sub", bound<combineAxes<std::minus<>>>},
        {"__unm", bound<negatedAxes>},
        {"__eq", equal<UDim2>},
        {"__tostring", bound<text<UDim2>>},
    },
};

} // namespace

void openUDims(lua_State* L)
{
    open(L, kUDim);
    open(L, kUDim2);
}

} // namespace mohs::binding
