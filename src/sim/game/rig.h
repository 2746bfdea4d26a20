#pragma once

#include "roblox/world.h"

namespace mohs
{

/// How far a standing character's root is above the ground.
constexpr float kRootHeight = 3;

/// A Model with the parts, joints and Humanoid of an R15 character, as blocks. Its root is at the origin.
Instance& makeRig(World& world);

} // namespace mohs
