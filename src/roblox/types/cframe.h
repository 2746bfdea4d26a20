#pragma once

#include "roblox/types/vector3.h"

#include <array>

namespace mohs
{

/// With the values of `Enum.RotationOrder`.
enum class RotationOrder : uint8_t
{
    XYZ,
    XZY,
    YZX,
    YXZ,
    ZXY,
    ZYX,
};

struct AxisAngle
{
    Vector3 axis;
    float angle;
};

/// All angles are in radians.
struct CFrame
{
    static constexpr Type kType = Type::CFrame;

    Vector3 position;
    /// Of the rotation matrix.
    std::array<Vector3, 3> rows = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    static CFrame fromColumns(const Vector3& position, const Vector3& x, const Vector3& y, const Vector3& z);
    static CFrame fromEulerAngles(float x, float y, float z, RotationOrder order = RotationOrder::XYZ);
    static CFrame fromAxisAngle(const Vector3& axis, float angle);
    /// The quaternion need not be of unit length.
    static CFrame fromQuaternion(double x, double y, double z, double w);
    static CFrame fromRotationBetween(const Vector3& from, const Vector3& to);
    static CFrame lookAlong(const Vector3& position, const Vector3& direction, const Vector3& up = {0, 1, 0});

    [[nodiscard]] Vector3 xVector() const { return {rows[0].x, rows[1].x, rows[2].x}; }
    [[nodiscard]] Vector3 yVector() const { return {rows[0].y, rows[1].y, rows[2].y}; }
    [[nodiscard]] Vector3 zVector() const { return {rows[0].z, rows[1].z, rows[2].z}; }
    [[nodiscard]] Vector3 lookVector() const { return -zVector(); }

    /// The same, at the origin.
    [[nodiscard]] CFrame rotation() const { return {{}, rows}; }
    [[nodiscard]] CFrame inverse() const;
    [[nodiscard]] CFrame orthonormalized() const;
    /// The angles about X, Y and Z, whatever the order.
    [[nodiscard]] Vector3 toEulerAngles(RotationOrder order = RotationOrder::XYZ) const;
    [[nodiscard]] AxisAngle toAxisAngle() const;
    [[nodiscard]] float angleTo(const CFrame& other) const;
    [[nodiscard]] CFrame lerp(const CFrame& goal, float alpha) const;

    [[nodiscard]] Vector3 rotate(const Vector3& vector) const
    {
        return {dot(rows[0], vector), dot(rows[1], vector), dot(rows[2], vector)};
    }

    [[nodiscard]] Vector3 unrotate(const Vector3& vector) const
    {
        return (rows[0] * vector.x) + (rows[1] * vector.y) + (rows[2] * vector.z);
    }

    Vector3 operator*(const Vector3& point) const { return rotate(point) + position; }

    CFrame operator*(const CFrame& other) const
    {
        return {*this * other.position, {other.unrotate(rows[0]), other.unrotate(rows[1]), other.unrotate(rows[2])}};
    }

    bool operator==(const CFrame& other) const = default;
};

} // namespace mohs
