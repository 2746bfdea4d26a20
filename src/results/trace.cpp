#include "results/trace.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr std::string_view kFrameworkPrefix = "@mohs/";

} // namespace

std::optional<Location> leadingLocation(std::string_view text)
{
    text = text.substr(0, text.find('\n'));
    size_t extension = std::min(text.find(".luau:"), text.find(".lua:"));
    if (extension == std::string_view::npos || contains(text.substr(0, extension), ": "))
        return std::nullopt;

    size_t colon = text.find(':', extension);
    std::string_view rest = text.substr(colon + 1);
    std::optional<int64_t> line = parseInteger(rest.substr(0, rest.find_first_not_of("0123456789")));
    if (!line || *line > INT32_MAX)
        return std::nullopt;
    return Location{std::string(text.substr(0, colon)), static_cast<int>(*line)};
}

void attributeToUser(Failure& failure)
{
    if (size_t end = failure.message.find(": ");
        failure.message.starts_with(kFrameworkPrefix) && end != std::string::npos)
        failure.message.erase(0, end + 2);

    Strings frames;
    std::optional<Location> location;
    for (std::string_view frame : splitLines(failure.trace))
    {
        if (frame.empty() || frame.starts_with(kFrameworkPrefix) || frame.starts_with("[C]"))
            continue;
        frames.emplace_back(frame);
        location = location ? location : leadingLocation(frame);
    }
    failure.trace = join(frames, "\n");

    // An error names its own culprit, which `error(message, 2)` puts above the innermost frame.
    if (auto named = leadingLocation(failure.message); named && failure.kind == Failure::Kind::Error)
        location = named;
    if (location)
        failure.location = std::move(*location);
}

} // namespace mohs
