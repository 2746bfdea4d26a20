#pragma once

#include "roblox/instance.h"

namespace mohs
{

/// True from just before its health is set to 0, if it fires `Died` then.
bool hasDied(const Instance& humanoid);

} // namespace mohs
