#pragma once

#include "roblox/instance.h"

// What a name means when an instance has no such member or child, or none that this world can serve.
namespace mohs
{

/// A child that a script takes for granted. The way to Jest's globals is there even when nothing is installed.
Instance* expectedChild(Instance& parent, std::string_view name);
/// Whether the real place may have children here that the read-only tree lacks.
bool mayHaveOtherChildren(Instance& parent);

/// The script's mistake, or else a need for the engine.
[[noreturn]] void raiseMissing(lua_State* L, Instance& instance, std::string_view name);
/// Such as "Folder.Name", or "game.Name", for a message that says what needs the engine.
std::string nameOfMember(const Instance& instance, std::string_view member, char separator = '.');

} // namespace mohs
