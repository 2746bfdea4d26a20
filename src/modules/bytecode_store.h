#pragma once

#include "modules/compiler.h"
#include "project/project.h"

namespace mohs
{

/// As `compileSource`, for the module at `path`. A large one's result is kept under `.mohs/` for the next run; a small
/// one is compiled sooner than a file is written and read.
Result<Compiled> compileOrRecall(
    const Project& project, const std::string& path, std::string_view source, const CompileSettings& settings
);

} // namespace mohs
