#pragma once

#include "results/file_result.h"

namespace mohs
{

/// Names each of the file's `replays` that no test of it would try. The file must have run whole.
Strings warnOfUnusedReplays(const FileResult& file, const Strings& replays);

} // namespace mohs
