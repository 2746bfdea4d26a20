#pragma once

#include "project/project.h"

namespace mohs
{

/// Among the paths tried, says that any module might have been meant.
constexpr std::string_view kAnyTarget = "*";

/// Turns the string given to `require` in the file `from` into a file: an absolute path, or `@mohs/...` for a module
/// of the framework. The error gives the cause alone. The paths that were tried are added to `tried`, if given.
Result<std::string> resolveRequire(
    Project& project, std::string_view from, std::string_view request, Strings* tried = nullptr
);

/// The backend that alone provides `request`, when it names a module of Lune or Lute.
std::optional<BackendKind> runtimeProviding(std::string_view request);

} // namespace mohs
