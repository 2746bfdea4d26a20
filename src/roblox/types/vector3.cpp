#include "roblox/types/vector3.h"

#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <algorithm>
#include <array>

namespace mohs
{

bool isNear(const Vector3& a, const Vector3& b, double epsilon)
{
    auto isPartNear = [&](double first, double second)
    {
        return first == second || (std::isfinite(first) && std::abs(first - second) <= (std::abs(first) + 1) * epsilon);
    };
    return isPartNear(a.x, b.x) && isPartNear(a.y, b.y) && isPartNear(a.z, b.z);
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

/// By the values of `Enum.NormalId`. The first three are also those of `Enum.Axis`.
constexpr std::array<Vector3, 6> kNormals = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

int create(lua_State* L)
{
    return result(L, Vector3{floatOrZero(L, 1), floatOrZero(L, 2), floatOrZero(L, 3)});
}

int fromNormalId(lua_State* L)
{
    return result(L, kNormals.at(checkEnumItem(L, 1, "NormalId").value));
}

int fromAxis(lua_State* L)
{
    return result(L, kNormals.at(checkEnumItem(L, 1, "Axis").value));
}

void addConstants(lua_State* L)
{
    setField(L, "zero", Vector3());
    setField(L, "one", Vector3{1, 1, 1});
    setField(L, "xAxis", kNormals[0]);
    setField(L, "yAxis", kNormals[1]);
    setField(L, "zAxis", kNormals[2]);
}

Vector3 absolute(const Vector3& vector)
{
    return {std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)};
}

Vector3 roundedUp(const Vector3& vector)
{
    return {std::ceil(vector.x), std::ceil(vector.y), std::ceil(vector.z)};
}

Vector3 roundedDown(const Vector3& vector)
{
    return {std::floor(vector.x), std::floor(vector.y), std::floor(vector.z)};
}

Vector3 signs(const Vector3& vector)
{
    return {signOf(vector.x), signOf(vector.y), signOf(vector.z)};
}

Vector3 lerp(const Vector3& from, const Vector3& to, float alpha)
{
    return mix(from, to, alpha);
}

int angle(lua_State* L)
{
    auto from = check<Vector3>(L, 1);
    auto to = check<Vector3>(L, 2);
    Vector3 normal = cross(from, to);
    float size = std::atan2(magnitudeOf(normal), dot(from, to));
    return result(L, dot(normal, argumentOr(L, 3, Vector3())) < 0 ? -size : size);
}

int fuzzyEq(lua_State* L)
{
    auto self = check<Vector3>(L, 1);
    auto other = check<Vector3>(L, 2);
    return result(L, isNear(self, other, luaL_optnumber(L, 3, kDefaultEpsilon)));
}

template<auto Pick>
int extreme(lua_State* L)
{
    auto best = check<Vector3>(L, 1);
    for (int index = 2; index <= lua_gettop(L); ++index)
    {
        auto other = check<Vector3>(L, index);
        best = {Pick(best.x, other.x), Pick(best.y, other.y), Pick(best.z, other.z)};
    }
    return result(L, best);
}

// Luau itself does the operators, `==` and `tostring`. Names in lower case are older spellings.
constexpr DataType kVector3 = {
    .type = Type::Vector3,
    .constructors =
        {
            {"new", create},
            {"FromNormalId", fromNormalId},
            {"FromAxis", fromAxis},
            {"fromNormalId", fromNormalId},
            {"fromAxis", fromAxis},
        },
    .addConstants = addConstants,
    .fields =
        {
            field<unitOf>("Unit"),
            field<magnitudeOf>("Magnitude"),
            field<&Vector3::x>("X"),
            field<&Vector3::y>("Y"),
            field<&Vector3::z>("Z"),
            field<unitOf>("unit"),
            field<magnitudeOf>("magnitude"),
            field<&Vector3::x>("x"),
            field<&Vector3::y>("y"),
            field<&Vector3::z>("z"),
        },
    .methods = {
        {"Dot", bound<dot>},
        {"Cross", bound<cross>},
        {"Lerp", bound<lerp>},
        {"Abs", bound<absolute>},
        {"Ceil", bound<roundedUp>},
        {"Floor", bound<roundedDown>},
        {"Sign", bound<signs>},
        {"Angle", angle},
        {"FuzzyEq", fuzzyEq},
        {"Max", extreme<std::ranges::max>},
        {"Min", extreme<std::ranges::min>},
        {"lerp", bound<lerp>},
    },
};

} // namespace

void openVector3(lua_State* L)
{
    open(L, kVector3);
}

} // namespace mohs::binding
