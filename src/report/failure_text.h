#pragma once

#include "report/palette.h"
#include "results/file_result.h"
#include "results/sources.h"

namespace mohs
{

/// A failure for people to read: its message, the values or their diff, the source lines when `sources` is given, and
/// the user's frames. Each line ends in a newline, and holds no control characters of the user's.
std::string describeFailure(const Failure& failure, const Palette& palette, Sources* sources);

/// Each line of `text`, behind `prefix`.
std::string indented(std::string_view text, std::string_view prefix);

} // namespace mohs
