#pragma once

#include "roblox/world.h"

// Tools in the hands of a game's characters.
namespace mohs
{

void addTools(Behaviours& all);

/// Fires `Equipped` and `Unequipped`.
void onToolMoved(lua_State* L, Instance& tool, Instance* oldParent);
/// Puts away what the character holds, and gives it this.
void equip(lua_State* L, Instance& character, Instance& tool);
/// Whether it is equipped, enabled, and has a handle if it needs one.
bool isUsable(Instance& tool);

} // namespace mohs
