#include "roblox/types/cframe.h"

namespace mohs
{

namespace
{

constexpr std::array<float Vector3::*, 3> kParts = {&Vector3::x, &Vector3::y, &Vector3::z};

/// For each `RotationOrder`, its axes from the outermost rotation to the innermost.
constexpr std::array<std::array<int, 3>, 6> kAxesInOrder = {
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}
};

/// Below this, a length is rounding error and gives no direction.
constexpr float kNoise = 1e-6F;

double entry(const CFrame& frame, int row, int column)
{
    return frame.rows[row].*kParts[column];
}

/// Makes `frame` the rotation about a world axis, times `frame`.
void turn(CFrame& frame, int axis, float angle)
{
    if (angle == 0)
        return;
    float sine = std::sin(angle);
    float cosine = std::cos(angle);
    Vector3 first = frame.rows[(axis + 1) % 3];
    Vector3 second = frame.rows[(axis + 2) % 3];
    frame.rows[(axis + 1) % 3] = (first * cosine) - (second * sine);
    frame.rows[(axis + 2) % 3] = (first * sine) + (second * cosine);
}

/// X, Y, Z and W, of any length. It is worked out from its largest part, where rounding does the least harm.
std::array<double, 4> quaternionOf(const CFrame& frame)
{
    auto at = [&](int row, int column) { return entry(frame, row, column); };
    double trace = at(0, 0) + at(1, 1) + at(2, 2);
    if (trace > 0)
        return {at(2, 1) - at(1, 2), at(0, 2) - at(2, 0), at(1, 0) - at(0, 1), 1 + trace};

    int i = at(1, 1) > at(0, 0) ? 1 : 0;
    if (at(2, 2) > at(i, i))
        i = 2;
    int j = (i + 1) % 3;
    int k = (i + 2) % 3;
    std::array<double, 4> parts{};
    parts[i] = 1 + at(i, i) - at(j, j) - at(k, k);
    parts[j] = at(j, i) + at(i, j);
    parts[k] = at(k, i) + at(i, k);
    parts[3] = at(k, j) - at(j, k);
    return parts;
}

Vector3 narrowed(double x, double y, double z)
{
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

/// An axis that the unit vector `direction` does not lie along.
Vector3 axisAcross(const Vector3& direction)
{
    return std::abs(direction.x) < 0.9F ? Vector3{1, 0, 0} : Vector3{0, 1, 0};
}

} // namespace

CFrame CFrame::fromColumns(const Vector3& position, const Vector3& x, const Vector3& y, const Vector3& z)
{
    return {position, {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}}};
}

CFrame CFrame::fromEulerAngles(float x, float y, float z, RotationOrder order)
{
    std::array<float, 3> angles = {x, y, z};
    auto [outer, middle, inner] = kAxesInOrder[static_cast<size_t>(order)];
    CFrame frame;
    for (int axis : {inner, middle, outer})
        turn(frame, axis, angles[axis]);
    return frame;
}

CFrame CFrame::fromAxisAngle(const Vector3& axis, float angle)
{
    auto [x, y, z] = unitOf(axis);
    float sine = std::sin(angle);
    float cosine = std::cos(angle);
    float rest = 1 - cosine;
    CFrame frame;
    frame.rows[0] = {(x * x * rest) + cosine, (x * y * rest) - (z * sine), (x * z * rest) + (y * sine)};
    frame.rows[1] = {(x * y * rest) + (z * sine), (y * y * rest) + cosine, (y * z * rest) - (x * sine)};
    frame.rows[2] = {(x * z * rest) - (y * sine), (y * z * rest) + (x * sine), (z * z * rest) + cosine};
    return frame;
}

CFrame CFrame::fromQuaternion(double x, double y, double z, double w)
{
    double scale = 2 / ((x * x) + (y * y) + (z * z) + (w * w));
    CFrame frame;
    frame.rows[0] = narrowed(1 - (scale * (y * y + z * z)), scale * (x * y - z * w), scale * (x * z + y * w));
    frame.rows[1] = narrowed(scale * (x * y + z * w), 1 - (scale * (x * x + z * z)), scale * (y * z - x * w));
    frame.rows[2] = narrowed(scale * (x * z - y * w), scale * (y * z + x * w), 1 - (scale * (x * x + y * y)));
    return frame;
}

CFrame CFrame::fromRotationBetween(const Vector3& from, const Vector3& to)
{
    Vector3 start = unitOf(from);
    Vector3 end = unitOf(to);
    Vector3 halfway = start + end;
    // Between opposites, a half turn about any axis across them is as short as another.
    if (magnitudeOf(halfway) < kNoise)
    {
        Vector3 axis = cross(start, axisAcross(start));
        return fromQuaternion(axis.x, axis.y, axis.z, 0);
    }
    Vector3 axis = cross(start, halfway);
    return fromQuaternion(axis.x, axis.y, axis.z, dot(halfway, halfway) / 2);
}

CFrame CFrame::lookAlong(const Vector3& position, const Vector3& direction, const Vector3& up)
{
    Vector3 look = unitOf(direction);
    Vector3 right = cross(look, up);
    if (magnitudeOf(right) <= kNoise * magnitudeOf(up))
        right = cross(look, axisAcross(look));
    right = unitOf(right);
    return fromColumns(position, right, cross(right, look), -look);
}

CFrame CFrame::inverse() const
{
    return {unrotate(-position), {xVector(), yVector(), zVector()}};
}

CFrame CFrame::orthonormalized() const
{
    Vector3 x = unitOf(xVector());
    Vector3 y = unitOf(yVector() - (x * dot(x, yVector())));
    return fromColumns(position, x, y, cross(x, y));
}

Vector3 CFrame::toEulerAngles(RotationOrder order) const
{
    auto at = [&](int row, int column) { return entry(*this, row, column); };
    auto [outer, middle, inner] = kAxesInOrder[static_cast<size_t>(order)];
    double sign = middle == (outer + 1) % 3 ? 1 : -1;
    double cosine = std::hypot(at(outer, outer), at(outer, middle));

    std::array<double, 3> angles{};
    angles[middle] = std::atan2(sign * at(outer, inner), cosine);
    if (cosine < kNoise)
    {
        // The other two turn about the same line, so the outer one takes it all.
        angles[outer] = std::atan2(sign * at(inner, middle), at(middle, middle));
    }
    else
    {
        angles[outer] = std::atan2(-sign * at(middle, inner), at(inner, inner));
        angles[inner] = std::atan2(-sign * at(outer, middle), at(outer, outer));
    }
    return narrowed(angles[0], angles[1], angles[2]);
}

AxisAngle CFrame::toAxisAngle() const
{
    auto [x, y, z, w] = quaternionOf(*this);
    double length = std::sqrt((x * x) + (y * y) + (z * z));
    if (length == 0)
        return {{1, 0, 0}, 0};
    // Of the two ways round, the shorter.
    double scale = (w < 0 ? -1 : 1) / length;
    return {narrowed(x * scale, y * scale, z * scale), static_cast<float>(2 * std::atan2(length, std::abs(w)))};
}

float CFrame::angleTo(const CFrame& other) const
{
    return (inverse() * other).toAxisAngle().angle;
}

CFrame CFrame::lerp(const CFrame& goal, float alpha) const
{
    if (alpha == 0)
        return *this;
    if (alpha == 1)
        return goal;
    auto [axis, angle] = (inverse() * goal).toAxisAngle();
    return {mix(position, goal.position, alpha), (*this * fromAxisAngle(axis, angle * alpha)).rows};
}

} // namespace mohs
