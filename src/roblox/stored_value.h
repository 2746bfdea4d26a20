#pragma once

#include "roblox/value.h"

namespace mohs
{

/// A value from its numbers, in the order of its constructor, and its text. Nothing when they do not make one.
std::optional<Value> assembleValue(
    Type type, std::string_view enumName, std::span<const double> numbers, std::string_view text
);

} // namespace mohs
