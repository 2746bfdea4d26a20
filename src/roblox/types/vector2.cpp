#include "roblox/types/vector2.h"

#include "roblox/types/binding.h"
#include "roblox/types/families.h"
#include "roblox/types/vector3.h"

#include <algorithm>

namespace mohs
{

Vector2 Vector2::lerp(const Vector2& goal, float alpha) const
{
    return {mix(x, goal.x, alpha), mix(y, goal.y, alpha)};
}

Rect Rect::between(const Vector2& first, const Vector2& second)
{
    return {
        {std::min(first.x, second.x), std::min(first.y, second.y)},
        {std::max(first.x, second.x), std::max(first.y, second.y)},
    };
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

int create(lua_State* L)
{
    return result(L, Vector2{floatOrZero(L, 1), floatOrZero(L, 2)});
}

void addConstants(lua_State* L)
{
    setField(L, "zero", Vector2());
    setField(L, "one", Vector2{1, 1});
    setField(L, "xAxis", Vector2{1, 0});
    setField(L, "yAxis", Vector2{0, 1});
}

float dotProduct(const Vector2& a, const Vector2& b)
{
    return (a.x * b.x) + (a.y * b.y);
}

float crossProduct(const Vector2& a, const Vector2& b)
{
    return (a.x * b.y) - (a.y * b.x);
}

float magnitude(const Vector2& vector)
{
    return std::sqrt(dotProduct(vector, vector));
}

Vector2 unit(const Vector2& vector)
{
    float length = magnitude(vector);
    return {vector.x / length, vector.y / length};
}

Vector2 absolute(const Vector2& vector)
{
    return {std::abs(vector.x), std::abs(vector.y)};
}

Vector2 roundedUp(const Vector2& vector)
{
    return {std::ceil(vector.x), std::ceil(vector.y)};
}

Vector2 roundedDown(const Vector2& vector)
{
    return {std::floor(vector.x), std::floor(vector.y)};
}

Vector2 signs(const Vector2& vector)
{
    return {signOf(vector.x), signOf(vector.y)};
}

int angle(lua_State* L)
{
    auto from = check<Vector2>(L, 1);
    auto to = check<Vector2>(L, 2);
    float signedAngle = std::atan2(crossProduct(from, to), dotProduct(from, to));
    return result(L, lua_toboolean(L, 3) ? signedAngle : std::abs(signedAngle));
}

int fuzzyEq(lua_State* L)
{
    auto self = check<Vector2>(L, 1);
    auto other = check<Vector2>(L, 2);
    double epsilon = luaL_optnumber(L, 3, kDefaultEpsilon);
    return result(L, self == other || (std::abs(self.x - other.x) <= epsilon && std::abs(self.y - other.y) <= epsilon));
}

template<auto Pick>
int extreme(lua_State* L)
{
    auto best = check<Vector2>(L, 1);
    for (int index = 2; index <= lua_gettop(L); ++index)
    {
        auto other = check<Vector2>(L, index);
        best = {Pick(best.x, other.x), Pick(best.y, other.y)};
    }
    return result(L, best);
}

template<class Operation>
Vector2 partByPart(const Vector2& a, const Vector2& b)
{
    return {Operation()(a.x, b.x), Operation()(a.y, b.y)};
}

/// A number stands for a vector that has it as both parts.
Vector2 checkFactor(lua_State* L, int index)
{
    if (!lua_isnumber(L, index))
        return check<Vector2>(L, index);
    float number = floatOrZero(L, index);
    return {number, number};
}

template<class Operation>
int scale(lua_State* L)
{
    Vector2 left = checkFactor(L, 1);
    return result(L, partByPart<Operation>(left, checkFactor(L, 2)));
}

struct FloorDivides
{
    float operator()(float a, float b) const { return std::floor(a / b); }
};

Vector2 negated(const Vector2& vector)
{
    return {-vector.x, -vector.y};
}

std::string vectorText(const Vector2& vector)
{
    return listed({vector.x, vector.y});
}

constexpr DataType kVector2 = {
    .type = Type::Vector2,
    .constructors = {{"new", create}},
    .addConstants = addConstants,
    .fields =
        {
            field<&Vector2::x>("X"),
            field<&Vector2::y>("Y"),
            field<magnitude>("Magnitude"),
            field<unit>("Unit"),
            field<&Vector2::x>("x"),
            field<&Vector2::y>("y"),
            field<magnitude>("magnitude"),
            field<unit>("unit"),
        },
    .methods =
        {
            {"Dot", bound<dotProduct>},
            {"Cross", bound<crossProduct>},
            {"Lerp", bound<&Vector2::lerp>},
            {"Abs", bound<absolute>},
            {"Ceil", bound<roundedUp>},
            {"Floor", bound<roundedDown>},
            {"Sign", bound<signs>},
            {"Angle", angle},
            {"FuzzyEq", fuzzyEq},
            {"Max", extreme<std::ranges::max>},
            {"Min", extreme<std::ranges::min>},
            {"lerp", bound<&Vector2::lerp>},
        },
    .metamethods = {
        {"__add", bound<partByPart<std::plus<>>>},
        {"__sub", bound<partByPart<std::minus<>>>},
        {"__mul", scale<std::multiplies<>>},
        {"__div", scale<std::divides<>>},
        {"__idiv", scale<FloorDivides>},
        {"__unm", bound<negated>},
        {"__eq", equal<Vector2>},
        {"__tostring", bound<vectorText>},
    },
};

int createRect(lua_State* L)
{
    if (lua_isuserdata(L, 1) || lua_gettop(L) == 2)
        return bound<Rect::between>(L);
    return result(L, Rect::between({floatOrZero(L, 1), floatOrZero(L, 2)}, {floatOrZero(L, 3), floatOrZero(L, 4)}));
}

float width(const Rect& rect)
{
    return rect.max.x - rect.min.x;
}

float height(const Rect& rect)
{
    return rect.max.y - rect.min.y;
}

std::string rectText(const Rect& rect)
{
    return listed({rect.min.x, rect.min.y, rect.max.x, rect.max.y});
}

constexpr DataType kRect = {
    .type = Type::Rect,
    .constructors = {{"new", createRect}},
    .fields = {field<&Rect::min>("Min"), field<&Rect::max>("Max"), field<width>("Width"), field<height>("Height")},
    .metamethods = {{"__eq", equal<Rect>}, {"__tostring", bound<rectText>}},
};

} // namespace

void openVector2(lua_State* L)
{
    open(L, kVector2);
    open(L, kRect);
}

} // namespace mohs::binding
