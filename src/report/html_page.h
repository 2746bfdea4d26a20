#pragma once

#include <string>
#include <string_view>

namespace mohs
{

/// The start of a self-contained page, up to and including its heading, in the look that our reports share.
std::string beginHtmlPage(std::string_view title, std::string_view extraStyle);

/// Text for an element or a quoted attribute.
std::string htmlText(std::string_view text);

} // namespace mohs
