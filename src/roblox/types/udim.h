#pragma once

#include "roblox/type.h"

#include <string>

namespace mohs
{

struct UDim
{
    static constexpr Type kType = Type::UDim;

    float scale = 0;
    int32_t offset = 0;

    /// Drops the offset's fraction.
    static UDim from(double scale, double offset);

    /// Rounds the offset to the nearest pixel.
    [[nodiscard]] UDim lerp(const UDim& goal, float alpha) const;

    bool operator==(const UDim& other) const = default;
};

struct UDim2
{
    static constexpr Type kType = Type::UDim2;

    UDim x;
    UDim y;

    [[nodiscard]] UDim2 lerp(const UDim2& goal, float alpha) const;

    bool operator==(const UDim2& other) const = default;
};

// As `tostring` gives them.
std::string textOf(const UDim& udim);
std::string textOf(const UDim2& udim2);

} // namespace mohs
