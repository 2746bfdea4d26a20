#include "roblox/types/binding.h"
#include "roblox/types/cframe.h"
#include "roblox/types/families.h"

namespace mohs::binding
{

namespace
{

/// From three numbers.
Vector3 checkParts(lua_State* L, int first)
{
    return {argument<float>(L, first), argument<float>(L, first + 1), argument<float>(L, first + 2)};
}

RotationOrder optionalOrder(lua_State* L, int index)
{
    return static_cast<RotationOrder>(optionalEnumItem(L, index, "RotationOrder", "XYZ").value);
}

int lookAt(lua_State* L)
{
    auto position = check<Vector3>(L, 1);
    auto target = check<Vector3>(L, 2);
    return result(L, CFrame::lookAlong(position, target - position, argumentOr(L, 3, Vector3{0, 1, 0})));
}

int lookAlong(lua_State* L)
{
    auto position = check<Vector3>(L, 1);
    auto direction = check<Vector3>(L, 2);
    return result(L, CFrame::lookAlong(position, direction, argumentOr(L, 3, Vector3{0, 1, 0})));
}

int create(lua_State* L)
{
    switch (int count = lua_gettop(L))
    {
    case 0:
        return result(L, CFrame());
    case 1:
        return result(L, CFrame{check<Vector3>(L, 1)});
    case 2:
        return lookAt(L);
    case 3:
        return result(L, CFrame{checkParts(L, 1)});
    case 7:
    {
        Vector3 position = checkParts(L, 1);
        auto [x, y, z] = checkParts(L, 4);
        return result(L, CFrame{position, CFrame::fromQuaternion(x, y, z, argument<float>(L, 7)).rows});
    }
    case 12:
        return result(L, CFrame{checkParts(L, 1), {checkParts(L, 4), checkParts(L, 7), checkParts(L, 10)}});
    default:
        raise(L, format("Invalid number of arguments: {}", count));
    }
}

template<RotationOrder Order>
CFrame fromAnglesIn(float x, float y, float z)
{
    return CFrame::fromEulerAngles(x, y, z, Order);
}

int fromEulerAngles(lua_State* L)
{
    auto [x, y, z] = checkParts(L, 1);
    return result(L, CFrame::fromEulerAngles(x, y, z, optionalOrder(L, 4)));
}

int fromMatrix(lua_State* L)
{
    auto position = check<Vector3>(L, 1);
    auto x = check<Vector3>(L, 2);
    auto y = check<Vector3>(L, 3);
    return result(L, CFrame::fromColumns(position, x, y, argumentOr(L, 4, unitOf(cross(x, y)))));
}

void addConstants(lua_State* L)
{
    setField(L, "identity", CFrame());
}

template<float Vector3::* Part>
float coordinate(const CFrame& frame)
{
    return frame.position.*Part;
}

template<class T>
T toWorldSpace(const CFrame& frame, const T& local)
{
    return frame * local;
}

CFrame toObjectSpace(const CFrame& frame, const CFrame& other)
{
    return frame.inverse() * other;
}

Vector3 pointToObjectSpace(const CFrame& frame, const Vector3& point)
{
    return frame.unrotate(point - frame.position);
}

/// Gives a result for each argument. With none, it transforms the origin.
template<class T, auto Transform>
int transformEach(lua_State* L)
{
    auto frame = check<CFrame>(L, 1);
    int count = lua_gettop(L) - 1;
    if (count == 0)
        return result(L, std::invoke(Transform, frame, T()));

    luaL_checkstack(L, count, "too many results");
    for (int index = 2; index <= count + 1; ++index)
        push(L, std::invoke(Transform, frame, check<T>(L, index)));
    return count;
}

int getComponents(lua_State* L)
{
    auto [position, rows] = check<CFrame>(L, 1);
    for (const Vector3& three : {position, rows[0], rows[1], rows[2]})
        results(L, {three.x, three.y, three.z});
    return 12;
}

template<RotationOrder Order>
int toAnglesIn(lua_State* L)
{
    auto [x, y, z] = check<CFrame>(L, 1).toEulerAngles(Order);
    return results(L, {x, y, z});
}

int toEulerAngles(lua_State* L)
{
    auto [x, y, z] = check<CFrame>(L, 1).toEulerAngles(optionalOrder(L, 2));
    return results(L, {x, y, z});
}

int toAxisAngle(lua_State* L)
{
    auto [axis, angle] = check<CFrame>(L, 1).toAxisAngle();
    push(L, axis);
    lua_pushnumber(L, angle);
    return 2;
}

int fuzzyEq(lua_State* L)
{
    auto self = check<CFrame>(L, 1);
    auto other = check<CFrame>(L, 2);
    double epsilon = luaL_optnumber(L, 3, kDefaultEpsilon);
    return result(L, isNear(self.position, other.position, epsilon) && self.angleTo(other) <= epsilon);
}

int multiply(lua_State* L)
{
    auto frame = check<CFrame>(L, 1);
    if (const auto* other = userdataAt<CFrame>(L, 2))
        return result(L, frame * *other);
    return result(L, frame * check<Vector3>(L, 2));
}

CFrame add(const CFrame& frame, const Vector3& offset)
{
    return {frame.position + offset, frame.rows};
}

CFrame subtract(const CFrame& frame, const Vector3& offset)
{
    return {frame.position - offset, frame.rows};
}

std::string text(const CFrame& frame)
{
    Strings parts;
    for (const Vector3& three : {frame.position, frame.rows[0], frame.rows[1], frame.rows[2]})
        parts.push_back(listed({three.x, three.y, three.z}));
    return join(parts, ", ");
}

// Members in lower case are older spellings.
constexpr DataType kCFrame = {
    .type = Type::CFrame,
    .constructors =
        {
            {"new", create},
            {"lookAt", lookAt},
            {"lookAlong", lookAlong},
            {"Angles", bound<fromAnglesIn<RotationOrder::XYZ>>},
            {"fromEulerAngles", fromEulerAngles},
            {"fromEulerAnglesXYZ", bound<fromAnglesIn<RotationOrder::XYZ>>},
            {"fromEulerAnglesYXZ", bound<fromAnglesIn<RotationOrder::YXZ>>},
            {"fromOrientation", bound<fromAnglesIn<RotationOrder::YXZ>>},
            {"fromAxisAngle", bound<CFrame::fromAxisAngle>},
            {"fromRotationBetweenVectors", bound<CFrame::fromRotationBetween>},
            {"fromMatrix", fromMatrix},
        },
    .addConstants = addConstants,
    .fields =
        {
            field<&CFrame::rotation>("Rotation"),
            field<&CFrame::position>("Position"),
            field<coordinate<&Vector3::x>>("X"),
            field<coordinate<&Vector3::y>>("Y"),
            field<coordinate<&Vector3::z>>("Z"),
            field<&CFrame::lookVector>("LookVector"),
            field<&CFrame::xVector>("RightVector"),
            field<&CFrame::yVector>("UpVector"),
            field<&CFrame::xVector>("XVector"),
            field<&CFrame::yVector>("YVector"),
            field<&CFrame::zVector>("ZVector"),
            field<&CFrame::position>("p"),
            field<coordinate<&Vector3::x>>("x"),
            field<coordinate<&Vector3::y>>("y"),
            field<coordinate<&Vector3::z>>("z"),
            field<&CFrame::lookVector>("lookVector"),
            field<&CFrame::xVector>("rightVector"),
            field<&CFrame::yVector>("upVector"),
        },
    .methods =
        {
            {"Inverse", bound<&CFrame::inverse>},
            {"Lerp", bound<&CFrame::lerp>},
            {"ToWorldSpace", transformEach<CFrame, toWorldSpace<CFrame>>},
            {"ToObjectSpace", transformEach<CFrame, toObjectSpace>},
            {"PointToWorldSpace", transformEach<Vector3, toWorldSpace<Vector3>>},
            {"PointToObjectSpace", transformEach<Vector3, pointToObjectSpace>},
            {"VectorToWorldSpace", transformEach<Vector3, &CFrame::rotate>},
            {"VectorToObjectSpace", transformEach<Vector3, &CFrame::unrotate>},
            {"GetComponents", getComponents},
            {"ToEulerAngles", toEulerAngles},
            {"ToEulerAnglesXYZ", toAnglesIn<RotationOrder::XYZ>},
            {"ToEulerAnglesYXZ", toAnglesIn<RotationOrder::YXZ>},
            {"ToOrientation", toAnglesIn<RotationOrder::YXZ>},
            {"ToAxisAngle", toAxisAngle},
            {"Orthonormalize", bound<&CFrame::orthonormalized>},
            {"FuzzyEq", fuzzyEq},
            {"AngleBetween", bound<&CFrame::angleTo>},
            {"components", getComponents},
            {"inverse", bound<&CFrame::inverse>},
            {"lerp", bound<&CFrame::lerp>},
            {"toWorldSpace", transformEach<CFrame, toWorldSpace<CFrame>>},
            {"toObjectSpace", transformEach<CFrame, toObjectSpace>},
            {"pointToWorldSpace", transformEach<Vector3, toWorldSpace<Vector3>>},
            {"pointToObjectSpace", transformEach<Vector3, pointToObjectSpace>},
            {"vectorToWorldSpace", transformEach<Vector3, &CFrame::rotate>},
            {"vectorToObjectSpace", transformEach<Vector3, &CFrame::unrotate>},
            {"toEulerAnglesXYZ", toAnglesIn<RotationOrder::XYZ>},
            {"toEulerAnglesYXZ", toAnglesIn<RotationOrder::YXZ>},
            {"toAxisAngle", toAxisAngle},
        },
    .metamethods = {
        {"__mul", multiply},
        {"__add", bound<add>},
        {"__sub", bound<subtract>},
        {"__eq", equal<CFrame>},
        {"__tostring", bound<text>},
    },
};

} // namespace

void openCFrame(lua_State* L)
{
    open(L, kCFrame);
}

} // namespace mohs::binding
