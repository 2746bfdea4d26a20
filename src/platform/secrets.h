#pragma once

#include "platform/text.h"

#include <array>

// The Open Cloud key. Once it is known here, nothing that Mohs writes holds it.
namespace mohs
{

/// In order of precedence.
inline constexpr std::array<std::string_view, 3> kKeyVariables = {"ROBLOX_API_KEY", "MOHS_API_KEY", "LEST_API_KEY"};

/// Moves the keys out of the environment, so that no child inherits one. Call it before any thread starts.
void takeKeysFromEnvironment();

/// Takes a variable of a `.env` file if it is a key, and returns whether it was. The environment's own comes first.
bool offerKey(std::string_view name, std::string_view value);

std::optional<std::string> apiKey();
bool holdsKey(std::string_view text);
/// With `***` for each key, and for each start of one that a cut has left.
std::string maskKeys(std::string_view text);

} // namespace mohs
