#pragma once

#include "project/project.h"

namespace mohs
{

/// Whether the root has a `tsconfig.json`, and roblox-ts in its `package.json`.
bool usesRobloxTs(Project& project);

struct TypeScriptSetup
{
    /// What was done, and what is left to the user, in whole lines.
    std::string report;
    /// The folder for a first spec, relative to the root. Nothing unless one could import `@mohs`.
    std::optional<std::string> sourceFolder;
};

/// Adds Mohs's plugin to `tsconfig.json`, and a file that brings in its types.
Result<TypeScriptSetup> setUpTypeScript(Project& project);

} // namespace mohs
