#pragma once

#include "roblox/type.h"

namespace mohs
{

struct Vector2
{
    static constexpr Type kType = Type::Vector2;

    float x = 0;
    float y = 0;

    [[nodiscard]] Vector2 lerp(const Vector2& goal, float alpha) const;

    bool operator==(const Vector2& other) const = default;
};

struct Rect
{
    static constexpr Type kType = Type::Rect;

    Vector2 min;
    Vector2 max;

    /// From any two opposite corners.
    static Rect between(const Vector2& first, const Vector2& second);

    bool operator==(const Rect& other) const = default;
};

} // namespace mohs
