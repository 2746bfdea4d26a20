#pragma once

#include "roblox/type.h"

namespace mohs
{

struct Faces
{
    static constexpr Type kType = Type::Faces;

    /// One for each value of `Enum.NormalId`.
    uint8_t bits = 0;

    bool operator==(const Faces& other) const = default;
};

struct Axes
{
    static constexpr Type kType = Type::Axes;

    /// One for each value of `Enum.Axis`.
    uint8_t bits = 0;

    bool operator==(const Axes& other) const = default;
};

} // namespace mohs
