#include "backends/frames.h"

#include <charconv>
#include <utility>

namespace mohs
{

namespace
{

/// Longer than any frame, so the start of such a line is plain text.
constexpr size_t kLongestLine = size_t{1} << 20;
constexpr size_t kKeptTail = size_t{64} << 10;

std::string unescape(std::string_view field)
{
    std::string text;
    for (size_t at = 0; at < field.size(); ++at)
    {
        unsigned char byte = 0;
        bool isEscape = field[at] == '%' && at + 2 < field.size() &&
                        std::from_chars(&field[at + 1], &field[at + 2] + 1, byte, 16).ec == std::errc();
        text += isEscape ? static_cast<char>(byte) : field[at];
        at += isEscape ? 2 : 0;
    }
    return text;
}

} // namespace

FrameReader::FrameReader(std::string token)
    : token(std::move(token))
{
}

void FrameReader::feed(std::string_view bytes)
{
    for (size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n'))
    {
        readLine(partialLine.append(bytes.substr(0, end)));
        partialLine.clear();
        bytes.remove_prefix(end + 1);
    }
    if (partialLine.append(bytes).size() > kLongestLine)
    {
        onText(std::string_view(partialLine).substr(0, partialLine.size() - kKeptTail));
        partialLine.erase(0, partialLine.size() - kKeptTail);
    }
}

void FrameReader::finish()
{
    // A frame that was cut off by the end is simply not there.
    onText(std::string_view(partialLine).substr(0, partialLine.find(token)));
    partialLine.clear();
}

void FrameReader::readLine(std::string_view line)
{
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    size_t start = line.find(token);
    bool isPadding =
        std::exchange(afterFrame, start != std::string_view::npos) && line.size() > 1000 && trim(line).empty();
    if (start == std::string_view::npos)
    {
        if (!isPadding)
            onText(std::string(line) + '\n');
        return;
    }

    onText(line.substr(0, start));
    std::string_view frame = line.substr(start + token.size());
    size_t tab = frame.find('\t');
    bool isWhole = tab != std::string_view::npos && (frame.ends_with('.') || frame.ends_with('+'));
    if (!problem && (!isWhole || parseInteger(frame.substr(0, tab)) != ++frames))
        problem = isWhole ? "a part of its output was lost" : "a part of its output was cut short";
    if (problem)
        return;

    partialEvents.append(frame.substr(tab + 1, frame.size() - tab - 2));
    if (frame.ends_with('.'))
        readEvents(std::exchange(partialEvents, {}));
}

void FrameReader::readEvents(std::string_view text) const
{
    Event event;
    for (std::string_view encoded : split(text, '|'))
    {
        event.clear();
        for (std::string_view field : split(encoded, '\t'))
            event.push_back(field == "~" ? std::nullopt : std::optional(unescape(field)));
        onEvent(event);
    }
}

} // namespace mohs
