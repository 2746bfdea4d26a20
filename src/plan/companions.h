#pragma once

#include "plan/plan.h"

namespace mohs
{

/// Gives each planned file what its style runs beside it: the `init.spec` files above it, Jest's setup files and
/// `.snap.lua`, and roblox-ts's runtime. Fails when a compiled spec is out of date.
Result<> attachCompanions(Project& project, const Inventory& inventory, Plan& plan);

} // namespace mohs
