#include "roblox/types/binding.h"
#include "roblox/types/families.h"
#include "roblox/types/udim.h"

namespace mohs::binding
{

namespace
{

/// A PathWaypoint's bytes are these, and then its label.
struct Step
{
    Vector3 position;
    /// A value of `Enum.PathWaypointAction`.
    int32_t action = 0;

    bool operator==(const Step& other) const = default;
};

Step checkStep(lua_State* L, int index)
{
    Step step;
    std::memcpy(&step, checkBytes(L, index, Type::PathWaypoint).data(), sizeof step);
    return step;
}

std::string_view checkLabel(lua_State* L, int index)
{
    return checkBytes(L, index, Type::PathWaypoint).substr(sizeof(Step));
}

const EnumItem* actionOf(const Step& step)
{
    return findEnum("PathWaypointAction")->find(step.action);
}

int createWaypoint(lua_State* L)
{
    Step step{argumentOr(L, 1, Vector3()), optionalEnumItem(L, 2, "PathWaypointAction", "Walk").value};
    std::string bytes(reinterpret_cast<const char*>(&step), sizeof step);
    if (!lua_isnoneornil(L, 3))
        bytes += checkText(L, 3);
    return result(L, Datum{Type::PathWaypoint, std::move(bytes)});
}

int equalWaypoints(lua_State* L)
{
    return result(L, checkStep(L, 1) == checkStep(L, 2) && checkLabel(L, 1) == checkLabel(L, 2));
}

int waypointText(lua_State* L)
{
    Step step = checkStep(L, 1);
    auto [x, y, z] = step.position;
    return result(L, format("{{{}}}, {}, {}", listed({x, y, z}), actionOf(step)->name, checkLabel(L, 1)));
}

constexpr DataType kWaypoint = {
    .type = Type::PathWaypoint,
    .constructors = {{"new", createWaypoint}},
    .fields =
        {
            {"Position", [](lua_State* L) { return result(L, checkStep(L, 1).position); }},
            {"Action", [](lua_State* L) { return result(L, actionOf(checkStep(L, 1))); }},
            {"Label", [](lua_State* L) { return result(L, checkLabel(L, 1)); }},
        },
    .metamethods = {{"__eq", equalWaypoints}, {"__tostring", waypointText}},
};

struct ControlPoint
{
    static constexpr Type kType = Type::Path2DControlPoint;

    UDim2 position;
    UDim2 leftTangent;
    UDim2 rightTangent;

    bool operator==(const ControlPoint& other) const = default;
};

int createControlPoint(lua_State* L)
{
    return result(L, ControlPoint{argumentOr(L, 1, UDim2()), argumentOr(L, 2, UDim2()), argumentOr(L, 3, UDim2())});
}

template<UDim2 ControlPoint::* Part>
int setPart(lua_State* L)
{
    userdataAt<ControlPoint>(L, 1)->*Part = check<UDim2>(L, 3);
    return 0;
}

std::string controlPointText(const ControlPoint& point)
{
    return format("{}; {}; {}", textOf(point.position), textOf(point.leftTangent), textOf(point.rightTangent));
}

constexpr DataType kControlPoint = {
    .type = Type::Path2DControlPoint,
    .constructors = {{"new", createControlPoint}},
    .fields =
        {
            field<&ControlPoint::position>("Position", setPart<&ControlPoint::position>),
            field<&ControlPoint::leftTangent>("LeftTangent", setPart<&ControlPoint::leftTangent>),
            field<&ControlPoint::rightTangent>("RightTangent", setPart<&ControlPoint::rightTangent>),
        },
    .metamethods = {{"__eq", equal<ControlPoint>}, {"__tostring", bound<controlPointText>}},
};

} // namespace

void openPathPoints(lua_State* L)
{
    open(L, kWaypoint);
    open(L, kControlPoint);
}

} // namespace mohs::binding
