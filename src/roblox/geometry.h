#pragma once

#include "roblox/types/cframe.h"

// The shapes of parts, for rays and overlaps.
namespace mohs
{

enum class Shape : uint8_t
{
    Block,
    Ball,
    Cylinder,
    Wedge,
    CornerWedge,
};

struct Solid
{
    Shape shape = Shape::Block;
    CFrame frame;
    Vector3 size;
};

struct RayHit
{
    /// From 0 at the ray's origin to 1 at its end.
    double fraction;
    Vector3 normal;
};

/// Where the ray enters the solid. Nothing when it starts inside, as on Roblox.
std::optional<RayHit> castRay(const Solid& solid, const Vector3& origin, const Vector3& direction);

// These take each solid for its bounding box.
bool boxesOverlap(const Solid& a, const Solid& b);
float distanceToBox(const Solid& solid, const Vector3& point);

float radiusOfBall(const Solid& ball);

} // namespace mohs
