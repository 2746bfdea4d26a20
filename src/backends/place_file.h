#pragma once

#include "project/project.h"

namespace mohs
{

/// Runs the place's build command, if it has one, and returns the bytes of its file, if it has one.
Result<std::optional<std::string>> readPlaceFile(const Project& project, const PlaceConfig& place);

} // namespace mohs
