#pragma once

#include "roblox/reflection.h"

#include <array>

namespace mohs
{

struct TweenInfo
{
    static constexpr Type kType = Type::TweenInfo;

    const EnumItem* style = nullptr;
    const EnumItem* direction = nullptr;
    // In seconds.
    float time = 1;
    float delayTime = 0;
    /// Below zero, it never ends.
    int32_t repeatCount = 0;
    bool reverses = false;
    std::array<char, 3> padding = {};

    bool operator==(const TweenInfo& other) const = default;
};

} // namespace mohs
