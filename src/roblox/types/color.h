#pragma once

#include "roblox/type.h"

#include <optional>
#include <string_view>

namespace mohs
{

struct Color3
{
    static constexpr Type kType = Type::Color3;

    float r = 0;
    float g = 0;
    float b = 0;

    /// From channels of 0 to 255.
    static Color3 fromRgb(float red, float green, float blue) { return {red / 255, green / 255, blue / 255}; }

    [[nodiscard]] Color3 lerp(const Color3& goal, float alpha) const;

    bool operator==(const Color3& other) const = default;
};

struct BrickColor
{
    static constexpr Type kType = Type::BrickColor;

    /// Always one that Roblox has. This one is "Medium stone grey".
    int32_t number = 194;

    // Nothing when Roblox has no such colour.
    static std::optional<BrickColor> numbered(double number);
    static std::optional<BrickColor> named(std::string_view name);
    static BrickColor nearest(const Color3& color);

    [[nodiscard]] Color3 color() const;
    [[nodiscard]] std::string_view name() const;

    bool operator==(const BrickColor& other) const = default;
};

} // namespace mohs
