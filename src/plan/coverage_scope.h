#pragma once

#include "plan/plan.h"
#include "plan/source_maps.h"

namespace mohs
{

/// The files whose coverage counts, in lexical order. `files` are the project's, as discovery gives them.
Strings measurableFiles(const Config& config, const Strings& files, SourceMaps& maps);

/// Whether the glob matches a Luau file, or what that is compiled from.
bool matchesModule(const Glob& glob, const std::string& file, SourceMaps& maps);

} // namespace mohs
