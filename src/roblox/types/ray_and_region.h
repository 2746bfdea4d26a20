#pragma once

#include "roblox/value.h"

namespace mohs
{

struct Ray
{
    static constexpr Type kType = Type::Ray;

    Vector3 origin;
    Vector3 direction;

    bool operator==(const Ray& other) const = default;
};

/// Its corners are kept as given, so its size may be negative.
struct Region3
{
    static constexpr Type kType = Type::Region3;

    Vector3 min;
    Vector3 max;

    bool operator==(const Region3& other) const = default;
};

} // namespace mohs
