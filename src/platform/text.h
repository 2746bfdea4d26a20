#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace mohs
{

using Strings = std::vector<std::string>;

struct StringHash
{
    using is_transparent = void;
    size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// A map that can be searched by string_view without a copy.
template<typename T>
using StringMap = std::unordered_map<std::string, T, StringHash, std::equal_to<>>;

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, with the library's body compiled in one file only. An object, so that std::format is never a rival.
inline constexpr struct
{
    template<typename... Args>
    std::string operator()(fmt::format_string<const Args&...> pattern, const Args&... args) const
    {
#if FMT_VERSION >= 100000
        return formatArguments(pattern.get(), fmt::make_format_args(args...));
#else
        return formatArguments(pattern, fmt::make_format_args(args...));
#endif
    }
} format; // NOLINT(readability-identifier-naming): it is called like a function

/// Appends a number with a fixed count of decimals.
void appendFixed(std::string& out, double value, int decimals);

inline bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

std::vector<std::string_view> split(std::string_view text, char separator);
/// Splits at LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> splitLines(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
/// Appends those of `more` that `all` does not hold yet.
void appendNew(Strings& all, const Strings& more);
std::string_view trim(std::string_view text);
std::string_view withoutBom(std::string_view text);
std::string asciiLower(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

/// The whole of `text` as a decimal number.
std::optional<int64_t> parseInteger(std::string_view text);

/// "1 file", "2 files".
std::string counted(size_t count, std::string_view noun);

/// ` Did you mean "x"?` when a choice is a small typo away from `word`, else nothing.
std::string suggestion(std::string_view word, const Strings& choices);

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

/// The length of the UTF-8 character that starts `text`, or 0 when those bytes are not one.
size_t characterLength(std::string_view text);
bool isUtf8(std::string_view text);

/// Columns that `text` takes on a terminal.
size_t displayWidth(std::string_view text);
/// The longest start of `text` that fits in `columns`.
std::string_view fitWidth(std::string_view text, size_t columns);
/// The same, but where it is cut, its last column is an ellipsis.
std::string shortened(std::string_view text, size_t columns);

/// Spells out control characters and stray bytes (`\x1B`), so that users' text cannot steer a terminal.
std::string printable(std::string_view text);
/// The same, with line ends spelled out too.
std::string oneLine(std::string_view text);

} // namespace mohs
