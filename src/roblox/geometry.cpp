#include "roblox/geometry.h"

#include <algorithm>

namespace mohs
{

namespace
{

double exactDot(const Vector3& a, const Vector3& b)
{
    return (double{a.x} * b.x) + (double{a.y} * b.y) + (double{a.z} * b.z);
}

/// The part of a line that lies within a convex solid, which each of the solid's surfaces cuts shorter.
class Span
{
public:
    Span(const Vector3& origin, const Vector3& direction)
        : origin(origin)
        , direction(direction)
    {
    }

    /// Keeps what is no further than `offset` along `normal`.
    void cutByPlane(const Vector3& normal, double offset)
    {
        double room = offset - exactDot(normal, origin);
        double speed = exactDot(normal, direction);
        if (speed < 0)
            enterAt(room / speed, normal);
        else if (speed > 0)
            exit = std::min(exit, room / speed);
        else if (room < 0)
            exit = -1;
    }

    /// Keeps what is within `radius` of the centre, or of the X axis when `xWeight` is zero.
    void cutByRadius(double radius, float xWeight)
    {
        Vector3 from{origin.x * xWeight, origin.y, origin.z};
        Vector3 along{direction.x * xWeight, direction.y, direction.z};
        double a = exactDot(along, along);
        double b = exactDot(from, along);
        double c = exactDot(from, from) - (radius * radius);
        double discriminant = (b * b) - (a * c);
        if (discriminant < 0 || (a == 0 && c > 0))
            exit = -1;
        if (discriminant < 0 || a == 0)
            return;
        double first = (-b - std::sqrt(discriminant)) / a;
        enterAt(first, from + (along * static_cast<float>(first)));
        exit = std::min(exit, (-b + std::sqrt(discriminant)) / a);
    }

    [[nodiscard]] std::optional<RayHit> hit() const
    {
        if (!(entry >= 0 && entry <= exit))
            return std::nullopt;
        return RayHit{entry, unitOf(entryNormal)};
    }

private:
    void enterAt(double fraction, const Vector3& normal)
    {
        if (fraction <= entry)
            return;
        entry = fraction;
        entryNormal = normal;
    }

    Vector3 origin;
    Vector3 direction;
    double entry = -HUGE_VAL;
    double exit = 1;
    Vector3 entryNormal;
};

/// Half the length of the box's shadow on the axis, in units of the axis's length.
float reachAlong(const Solid& box, const Vector3& axis)
{
    Vector3 own = box.frame.unrotate(axis);
    return dot({std::abs(own.x), std::abs(own.y), std::abs(own.z)}, box.size) / 2;
}

} // namespace

float radiusOfBall(const Solid& ball)
{
    return std::min({ball.size.x, ball.size.y, ball.size.z}) / 2;
}

std::optional<RayHit> castRay(const Solid& solid, const Vector3& origin, const Vector3& direction)
{
    Span span(solid.frame.unrotate(origin - solid.frame.position), solid.frame.unrotate(direction));
    Vector3 half = solid.size * 0.5F;
    if (solid.shape == Shape::Ball)
        span.cutByRadius(radiusOfBall(solid), 1);
    if (solid.shape == Shape::Cylinder)
        span.cutByRadius(std::min(half.y, half.z), 0);
    for (float side : {-1.0F, 1.0F})
    {
        span.cutByPlane({side, 0, 0}, half.x);
        span.cutByPlane({0, side, 0}, half.y);
        span.cutByPlane({0, 0, side}, half.z);
    }
    // A wedge is tallest at its back. A corner wedge has its peak at the front, on the right.
    if (solid.shape == Shape::Wedge)
        span.cutByPlane({0, half.z, -half.y}, 0);
    if (solid.shape == Shape::CornerWedge)
    {
        span.cutByPlane({0, half.z, half.y}, 0);
        span.cutByPlane({-half.y, half.x, 0}, 0);
    }

    std::optional<RayHit> hit = span.hit();
    if (hit)
        hit->normal = solid.frame.rotate(hit->normal);
    return hit;
}

bool boxesOverlap(const Solid& a, const Solid& b)
{
    constexpr float kLeastAxisLength = 1e-4F;
    Vector3 between = b.frame.position - a.frame.position;
    auto separates = [&](const Vector3& axis)
    {
        return magnitudeOf(axis) > kLeastAxisLength &&
               !(std::abs(dot(between, axis)) < reachAlong(a, axis) + reachAlong(b, axis));
    };
    for (const Vector3& first : {a.frame.xVector(), a.frame.yVector(), a.frame.zVector()})
        for (const Vector3& second : {b.frame.xVector(), b.frame.yVector(), b.frame.zVector()})
            if (separates(first) || separates(second) || separates(cross(first, second)))
                return false;
    return true;
}

float distanceToBox(const Solid& solid, const Vector3& point)
{
    Vector3 own = solid.frame.unrotate(point - solid.frame.position);
    auto beyond = [](float at, float side) { return std::max(std::abs(at) - (side / 2), 0.0F); };
    return magnitudeOf({beyond(own.x, solid.size.x), beyond(own.y, solid.size.y), beyond(own.z, solid.size.z)});
}

} // namespace mohs
