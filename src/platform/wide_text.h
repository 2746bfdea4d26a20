#pragma once

#include <windows.h>

#include <string>

// Between our UTF-8 and Windows' UTF-16. Internal to `platform`.
namespace mohs
{

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the size is passed too
inline std::wstring toWide(std::string_view text)
{
    auto size = static_cast<int>(text.size());
    std::wstring wide(text.size(), L'\0');
    wide.resize(static_cast<size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

inline std::string fromWide(std::wstring_view wide)
{
    auto size = static_cast<int>(wide.size());
    std::string text(wide.size() * 3, '\0');
    text.resize(
        static_cast<size_t>(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), size * 3, nullptr, nullptr))
    );
    return text;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

} // namespace mohs
