#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mohs
{

enum class MarkupPlace : uint8_t
{
    Text,
    Attribute,
};

/// Appends text to XML or HTML so that it stays text. What XML cannot hold at all becomes U+FFFD.
void appendEscaped(std::string& out, std::string_view text, MarkupPlace place);

} // namespace mohs
