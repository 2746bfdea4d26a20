#pragma once

#include "roblox/type.h"

#include <bitset>

namespace mohs
{

struct SecurityCapabilities
{
    static constexpr Type kType = Type::SecurityCapabilities;

    /// By the values of `Enum.SecurityCapability`.
    std::bitset<128> members;

    bool operator==(const SecurityCapabilities& other) const = default;
};

} // namespace mohs
