#pragma once

#include "sim/server.h"

// The characters of a game's players: spawning, healing, dying and coming back.
namespace mohs
{

void addCharacters(Behaviours& all);

/// Gives the player a new character, unless `Players.CharacterAutoLoads` is off.
void spawnByItself(lua_State* L, Server& server, Instance& player);
void onHealthChanged(lua_State* L, Server& server, Instance& humanoid);
/// A character dies without its head or its root.
void onLeftCharacter(lua_State* L, Instance& child, Instance& oldParent);

/// For a child of a PlayerGui.
bool resetsOnSpawn(Instance& child);
/// Null unless the model is a player's character, as its own world has it.
Instance* playerOfCharacter(lua_State* L, Instance& model);

} // namespace mohs
