#pragma once

#include "roblox/classes/values.h"

// Where parts are. Mohs has no physics, so it forgets the place of any part that the engine may have moved.
namespace mohs
{

/// Nothing when only the engine knows it.
std::optional<CFrame> knownFrameOf(Instance& part);
/// The same, but that needs the engine. `member` is what the script asked for.
CFrame frameOf(lua_State* L, Instance& part, std::string_view member);

/// Makes the part one of a player's character. That player's device says where it is, so it stays where it is put, and
/// moves with the rest of `character`. Null lets it go.
void holdInPlace(Instance& part, Instance* character);

/// Puts each part in its place, at once, so that joints between them pull nothing. Nothing makes a place unknown.
void placeParts(lua_State* L, const std::vector<std::pair<Instance*, std::optional<CFrame>>>& places);

} // namespace mohs
