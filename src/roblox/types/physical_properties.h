#pragma once

#include "roblox/reflection.h"

#include <optional>

namespace mohs
{

struct PhysicalProperties
{
    static constexpr Type kType = Type::PhysicalProperties;
    /// The acoustic absorption of a material, which is not documented.
    static constexpr float kUnknownAbsorption = -1;

    float density = 0;
    float friction = 0;
    float elasticity = 0;
    float frictionWeight = 1;
    float elasticityWeight = 1;
    float acousticAbsorption = 1;

    /// Nothing for a material whose properties are not documented, such as Water.
    static std::optional<PhysicalProperties> ofMaterial(const EnumItem& material);

    /// With each number brought into its range.
    [[nodiscard]] PhysicalProperties clamped() const;

    bool operator==(const PhysicalProperties& other) const = default;
};

} // namespace mohs
