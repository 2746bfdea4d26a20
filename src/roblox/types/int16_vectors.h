#pragma once

#include "roblox/type.h"

#include <array>
#include <cstddef>

namespace mohs
{

template<size_t Size>
struct Int16Vector
{
    static constexpr Type kType = Size == 2 ? Type::Vector2int16 : Type::Vector3int16;

    std::array<int16_t, Size> parts = {};

    bool operator==(const Int16Vector& other) const = default;
};

using Vector2int16 = Int16Vector<2>;
using Vector3int16 = Int16Vector<3>;

struct Region3int16
{
    static constexpr Type kType = Type::Region3int16;

    Vector3int16 min;
    Vector3int16 max;

    bool operator==(const Region3int16& other) const = default;
};

/// Drops the fraction, and wraps around.
int16_t toInt16(double number);

} // namespace mohs
