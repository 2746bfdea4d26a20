#pragma once

#include "plan/plan.h"

namespace mohs
{

/// The files whose coverage counts, in lexical order. `files` are the project's, as discovery gives them.
Strings measurableFiles(const Config& config, const Strings& files);

} // namespace mohs
