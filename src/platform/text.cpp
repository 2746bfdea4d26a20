#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include "platform/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

namespace mohs
{

namespace
{

struct Character
{
    utf8proc_int32_t codepoint = -1;
    size_t length = 0;
};

Character decode(std::string_view text)
{
    Character character;
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    auto length = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &character.codepoint);
    character.length = length > 0 ? static_cast<size_t>(length) : 0;
    return character;
}

bool isPlainAscii(char byte)
{
    return byte >= ' ' && byte < '\x7F';
}

/// Removes one character from the front of `text` and returns its width.
size_t takeCharacter(std::string_view& text)
{
    if (isPlainAscii(text[0]))
    {
        text.remove_prefix(1);
        return 1;
    }
    Character character = decode(text);
    text.remove_prefix(std::max<size_t>(character.length, 1));
    return character.length ? static_cast<size_t>(utf8proc_charwidth(character.codepoint)) : 1;
}

size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (char letter : a)
    {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i < row.size(); ++i)
        {
            size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments)
{
    return fmt::vformat(pattern, arguments);
}

void appendFixed(std::string& out, double value, int decimals)
{
    std::array<char, 400> digits; // NOLINT(*-member-init): to_chars fills what is read
    auto end = std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed, decimals);
    out.append(digits.data(), end.ptr);
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    parts.reserve(8);
    for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator))
    {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> splitLines(std::string_view text)
{
    std::vector<std::string_view> lines = split(text, '\n');
    if (lines.back().empty())
        lines.pop_back();
    for (std::string_view& line : lines)
        if (line.ends_with('\r'))
            line.remove_suffix(1);
    return lines;
}

std::string join(const Strings& parts, std::string_view separator)
{
    std::string text;
    for (const std::string& part : parts)
        text.append(&part == parts.data() ? "" : separator).append(part);
    return text;
}

void appendNew(Strings& all, const Strings& more)
{
    for (const std::string& text : more)
        if (std::ranges::find(all, text) == all.end())
            all.push_back(text);
}

std::string_view trim(std::string_view text)
{
    constexpr std::string_view kSpace = " \t\r\n";
    size_t first = text.find_first_not_of(kSpace);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string_view withoutBom(std::string_view text)
{
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string asciiLower(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to)
{
    std::string out;
    for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from))
    {
        out.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return out.append(text);
}

std::optional<int64_t> parseInteger(std::string_view text)
{
    int64_t value = 0;
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

std::string counted(size_t count, std::string_view noun)
{
    return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string suggestion(std::string_view word, const Strings& choices)
{
    const std::string* best = nullptr;
    size_t bestDistance = word.size() < 4 ? 2 : 3;
    for (const std::string& choice : choices)
    {
        if (size_t distance = editDistance(asciiLower(word), asciiLower(choice)); distance < bestDistance)
        {
            best = &choice;
            bestDistance = distance;
        }
    }
    return best ? format(" Did you mean \"{}\"?", *best) : "";
}

size_t characterLength(std::string_view text)
{
    return decode(text).length;
}

bool isUtf8(std::string_view text)
{
    while (!text.empty())
    {
        size_t length = static_cast<unsigned char>(text[0]) < 0x80 ? 1 : characterLength(text);
        if (length == 0)
            return false;
        text.remove_prefix(length);
    }
    return true;
}

size_t displayWidth(std::string_view text)
{
    size_t width = 0;
    while (!text.empty())
        width += takeCharacter(text);
    return width;
}

std::string_view fitWidth(std::string_view text, size_t columns)
{
    // No character has more columns than bytes.
    if (text.size() <= columns)
        return text;
    size_t width = 0;
    for (std::string_view rest = text; !rest.empty();)
    {
        size_t taken = text.size() - rest.size();
        width += takeCharacter(rest);
        if (width > columns)
            return text.substr(0, taken);
    }
    return text;
}

std::string shortened(std::string_view text, size_t columns)
{
    return fitWidth(text, columns).size() == text.size() ? std::string(text)
                                                         : format("{}…", fitWidth(text, columns - 1));
}

std::string printable(std::string_view text)
{
    std::string out;
    size_t copied = 0;
    for (size_t at = 0; at < text.size();)
    {
        if (isPlainAscii(text[at]) || text[at] == '\n' || text[at] == '\t')
            ++at;
        else if (Character character = decode(text.substr(at)); character.length && character.codepoint >= 0xA0)
            at += character.length;
        else
        {
            out.append(text.substr(copied, at - copied))
                .append(format("\\x{:02X}", static_cast<unsigned char>(text[at])));
            copied = ++at;
        }
    }
    out += text.substr(copied);
    return out;
}

std::string oneLine(std::string_view text)
{
    return replaceAll(printable(text), "\n", "\\n");
}

} // namespace mohs
