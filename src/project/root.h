#pragma once

#include <optional>
#include <string>

namespace mohs
{

/// The root of the project that `folder` is in: the nearest folder at or above it with a configuration, else the
/// nearest with a Rojo project or a manifest of packages, else itself. The search never leaves a git repository.
std::string findRoot(const std::string& folder);

/// What `~` stands for.
std::optional<std::string> homeFolder();

} // namespace mohs
