#pragma once

#include "roblox/world.h"

namespace mohs
{

/// As the server's PhysicsService has it. Nothing when one is a group that no script has registered, which the place
/// may have.
std::optional<bool> groupsCollide(World& world, std::string_view first, std::string_view second);

} // namespace mohs
