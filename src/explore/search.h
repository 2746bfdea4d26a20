#pragma once

#include "explore/explorer.h"

namespace mohs
{

/// Tries the test's saved replays and then its seeds, shrinks and saves a failure, and records the verdict.
void runSearch(Explorer& explorer, Runtime& runtime, const std::string& fullName, uint64_t seeds);

} // namespace mohs
