#include "roblox/classes/values.h"

#include <numbers>

namespace mohs
{

namespace
{

constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;

template<RotationOrder Order>
Value readAngles(const Value& whole)
{
    // Roblox rounds them to thousandths, which hides the error of the round trip.
    auto degrees = [](float radians) { return (std::round(radians / kRadiansPerDegree * 1000) / 1000) + 0.0F; };
    Vector3 angles = as<CFrame>(whole).toEulerAngles(Order);
    return Vector3{degrees(angles.x), degrees(angles.y), degrees(angles.z)};
}

template<RotationOrder Order>
Value writeAngles(const Value& whole, const Value& part)
{
    Vector3 angles = std::get<Vector3>(part) * kRadiansPerDegree;
    CFrame turned = CFrame::fromEulerAngles(angles.x, angles.y, angles.z, Order);
    turned.position = as<CFrame>(whole).position;
    return toDatum(turned);
}

std::array<Vector3, 3> columnsOf(const CFrame& frame)
{
    return {frame.xVector(), frame.yVector(), frame.zVector()};
}

template<size_t Column>
Value readAxis(const Value& whole)
{
    return columnsOf(as<CFrame>(whole))[Column];
}

template<size_t Column>
Value writeAxis(const Value& whole, const Value& part)
{
    constexpr float kLeastLength = 1e-6F;
    constexpr size_t kNext = (Column + 1) % 3;
    constexpr size_t kLast = (Column + 2) % 3;
    auto frame = as<CFrame>(whole);
    std::array<Vector3, 3> axes = columnsOf(frame);
    if (!(magnitudeOf(std::get<Vector3>(part)) > kLeastLength))
        return whole;

    axes[Column] = unitOf(std::get<Vector3>(part));
    if (magnitudeOf(cross(axes[Column], axes[kNext])) > kLeastLength)
        axes[kLast] = unitOf(cross(axes[Column], axes[kNext]));
    axes[kNext] = cross(axes[kLast], axes[Column]);
    return toDatum(CFrame::fromColumns(frame.position, axes[0], axes[1], axes[2]));
}

} // namespace

View sameAs(std::string_view name, std::string_view of)
{
    return {name, of, [](const Value& whole) { return whole; }, [](const Value&, const Value& part) { return part; }};
}

View brickColorOf(std::string_view name, std::string_view of)
{
    auto read = [](const Value& whole) -> Value { return toDatum(BrickColor::nearest(as<Color3>(whole))); };
    auto write = [](const Value& /*whole*/, const Value& part) -> Value
    { return toDatum(as<BrickColor>(part).color()); };
    return {name, of, read, write};
}

View positionOf(std::string_view name, std::string_view of)
{
    auto read = [](const Value& whole) -> Value { return as<CFrame>(whole).position; };
    auto write = [](const Value& whole, const Value& part) -> Value
    { return toDatum(CFrame{std::get<Vector3>(part), as<CFrame>(whole).rows}); };
    return {name, of, read, write};
}

View orientationOf(std::string_view name, std::string_view of)
{
    return {name, of, readAngles<RotationOrder::YXZ>, writeAngles<RotationOrder::YXZ>};
}

View rotationOf(std::string_view name, std::string_view of)
{
    return {name, of, readAngles<RotationOrder::XYZ>, writeAngles<RotationOrder::XYZ>};
}

View axisOf(std::string_view name, std::string_view of, int column)
{
    constexpr std::array kReaders = {readAxis<0>, readAxis<1>, readAxis<2>};
    constexpr std::array kWriters = {writeAxis<0>, writeAxis<1>, writeAxis<2>};
    return {name, of, kReaders[static_cast<size_t>(column)], kWriters[static_cast<size_t>(column)]};
}

bool hasFramePassedSince(const World& world, Ticks moment)
{
    const Schedule& schedule = world.realm.schedule;
    return schedule.now() / schedule.frameStep() != moment / schedule.frameStep();
}

bool isInWorkspace(const Instance& instance)
{
    return instance.service() && instance.service()->type.name() == "Workspace";
}

} // namespace mohs
