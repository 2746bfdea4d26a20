#include "results/snapshot_file.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr std::string_view kHeader = "lest snapshot v1";

std::string unescapeKey(std::string_view escaped)
{
    std::string key;
    for (size_t at = 0; at < escaped.size(); ++at)
    {
        std::string_view pair = escaped.substr(at, 2);
        key += pair == "\\n" ? '\n' : pair[0];
        at += pair == "\\n" || pair == "\\\\" ? 1 : 0;
    }
    return key;
}

} // namespace

Result<Snapshots> parseSnapshots(std::string_view text)
{
    // A value spells a CR as an escape, so a real one at the end of a line can only come from a checkout, or two.
    std::vector<std::string_view> lines = splitLines(text);
    for (std::string_view& line : lines)
        line = line.substr(0, line.find_last_not_of('\r') + 1);
    if (lines.empty() || lines[0] != kHeader)
        return fail("1: the first line must be \"{}\"", kHeader);

    Snapshots snapshots;
    for (size_t at = 1; at < lines.size();)
    {
        std::string_view entry = lines[at++];
        if (entry.empty())
            continue;

        size_t space = entry.rfind(' ');
        int64_t count = space == std::string_view::npos ? 0 : parseInteger(entry.substr(space + 1)).value_or(0);
        if (count < 1)
            return fail(
                "{}: expected a key and a count of lines{}",
                at,
                entry.starts_with("<<<<<<<") ? ", not a merge conflict" : ""
            );
        if (static_cast<size_t>(count) > lines.size() - at)
            return fail("{}: the file ends before this entry's {}", at, counted(static_cast<size_t>(count), "line"));

        std::string value(lines[at++]);
        while (--count > 0)
            value.append("\n").append(lines[at++]);
        snapshots[unescapeKey(entry.substr(0, space))] = std::move(value);
    }
    return snapshots;
}

std::string serializeSnapshots(const Snapshots& snapshots)
{
    std::string text = std::string(kHeader) + '\n';
    for (const auto& [key, value] : snapshots)
    {
        std::string escaped = replaceAll(replaceAll(key, "\\", "\\\\"), "\n", "\\n");
        text += format("\n{} {}\n{}\n", escaped, std::ranges::count(value, '\n') + 1, value);
    }
    return text;
}

} // namespace mohs
