#pragma once

#include "platform/json.h"

namespace mohs
{

/// A string literal on one line that Luau reads back as exactly these bytes.
std::string luauString(std::string_view bytes);

/// An expression on one line. Null is nil.
std::string luauLiteral(const Json& value);

} // namespace mohs
