#pragma once

#include "platform/result.h"

namespace mohs
{

/// Fills in the tokens of `DateTime:FormatUniversalTime`, for the locale "en-us". The error is the first part of the
/// pattern whose meaning Roblox's reference does not give.
Result<std::string> formatDate(int64_t unixMs, std::string_view pattern);

} // namespace mohs
