#pragma once

#include "results/file_result.h"

namespace mohs
{

/// The `file:line` that starts a message or a frame, when the file is one of the user's.
std::optional<Location> leadingLocation(std::string_view text);

/// Drops the framework's frames and message prefix, and sets the location to the user's line that failed.
void attributeToUser(Failure& failure);

} // namespace mohs
