#pragma once

#include "platform/result.h"

#include <functional>

namespace mohs
{

using Variables = std::vector<std::pair<std::string, std::string>>;
using VariableLookup = std::function<std::optional<std::string>(const std::string&)>;

/// Reads `NAME=value` lines with `export`, comments, quotes, and `$NAME` or `${NAME}`, which `outer` answers first.
/// An error names the line but never quotes it, since it may hold a secret.
Result<Variables> parseDotEnv(std::string_view text, const VariableLookup& outer);

} // namespace mohs
