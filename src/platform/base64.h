#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mohs
{

/// In the standard alphabet, with padding.
std::string toBase64(std::string_view bytes);
/// Nothing for a text that is not Base64. Its padding may be left out.
std::optional<std::string> fromBase64(std::string_view text);
/// From 0 to 63, or nothing for a letter that is no digit.
std::optional<unsigned> base64Digit(char letter);

} // namespace mohs
