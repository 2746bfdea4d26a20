#include "report/failure_text.h"

#include "results/diff.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

constexpr size_t kMaxLineColumns = 200;
constexpr int kFrameContext = 2;

/// At most a screenful of one line, starting a little before `focus`.
std::string excerpt(std::string_view line, size_t focus = 0)
{
    size_t start = focus > kMaxLineColumns - 40 ? focus - 40 : 0;
    while (start > 0 && characterLength(line.substr(start)) == 0)
        --start;
    std::string_view shown = fitWidth(line.substr(start), kMaxLineColumns);
    std::string text = printable(shown);
    if (start > 0)
        text.insert(0, "...");
    if (start + shown.size() < line.size())
        text += "...";
    return text;
}

size_t commonPrefix(std::string_view a, std::string_view b)
{
    return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::string describeValues(
    const std::string& expected, const std::string& received, const Failure& failure, const Palette& palette
)
{
    bool isOneLine = std::ranges::none_of(
        std::array{&expected, &received}, [](const std::string* value) { return contains(*value, "\n"); }
    );
    if (isOneLine && !(expected.starts_with('{') && received.starts_with('{')))
    {
        size_t focus = commonPrefix(expected, received);
        return format(
            "Expected: {}\nReceived: {}\n",
            palette.green(excerpt(expected, focus)),
            palette.red(excerpt(received, focus))
        );
    }

    std::string text = format(
        "{}  {}",
        palette.green(failure.kind == Failure::Kind::Snapshot ? "- stored" : "- expected"),
        palette.red("+ received")
    );
    if (!failure.differsAt.empty())
        text += format("   first difference at {}", palette.bold(excerpt(failure.differsAt)));
    text += "\n\n";

    std::vector<DiffLine> lines = diffValues(expected, received);
    for (size_t i = 0; i < lines.size(); ++i)
    {
        const DiffLine& line = lines[i];
        size_t other = line.kind == DiffLine::Removed ? i + 1 : i - 1;
        size_t focus = other < lines.size() ? commonPrefix(line.text, lines[other].text) : 0;
        if (line.kind == DiffLine::Removed)
            text += palette.green("- " + excerpt(line.text, focus));
        else if (line.kind == DiffLine::Added)
            text += palette.red("+ " + excerpt(line.text, focus));
        else
            text += palette.dim("  " + excerpt(line.text));
        text += '\n';
    }
    return text;
}

std::string codeFrame(const Location& location, const Palette& palette, Sources& sources)
{
    const std::vector<std::string_view>& lines = sources.lines(location.file);
    int count = static_cast<int>(lines.size());
    if (location.line < 1 || location.line > count)
        return "";

    int last = std::min(location.line + kFrameContext, count);
    size_t digits = std::to_string(last).size();
    std::string text = "\n";
    std::string line;
    for (int number = std::max(location.line - kFrameContext, 1); number <= last; ++number)
    {
        std::string source = excerpt(replaceAll(lines[static_cast<size_t>(number - 1)], "\t", "    "));
        std::string label = std::to_string(number);
        line.assign(digits - label.size(), ' ').append(label).append(source.empty() ? " |" : " | ").append(source);
        if (number == location.line)
            text.append(palette.red(">")).append(" ").append(line) += '\n';
        else
            text.append("  ").append(palette.dim(line)) += '\n';
    }
    return text;
}

std::string frames(const Failure& failure, const Palette& palette)
{
    std::string place = format("{}:{}", failure.location.file, failure.location.line);
    std::string text;
    if (failure.location.line > 0 && !contains(failure.trace, place))
        text += palette.dim("at " + printable(place)) + '\n';
    for (std::string_view frame : splitLines(failure.trace))
        text += palette.dim("at " + printable(frame)) + '\n';
    return text.empty() ? text : '\n' + text;
}

} // namespace

std::string describeFailure(const Failure& failure, const Palette& palette, Sources* sources)
{
    std::string text;
    if (!failure.origin.empty())
        text += palette.yellow(
            failure.origin == "thread" ? "On a thread that it started: " : format("In {}: ", failure.origin)
        );
    text += printable(failure.message) + '\n';

    if (failure.expected && failure.received && failure.expected != failure.received)
        text += '\n' + describeValues(*failure.expected, *failure.received, failure, palette);
    if (sources)
        text += codeFrame(failure.location, palette, *sources);
    text += frames(failure, palette);
    return failure.details.empty() ? text : format("{}\n{}\n", text, printable(failure.details));
}

std::string indented(std::string_view text, std::string_view prefix)
{
    std::vector<std::string_view> lines = splitLines(text);
    std::string out;
    out.reserve(text.size() + (lines.size() * (prefix.size() + 1)));
    for (std::string_view line : lines)
        out.append(line.empty() && trim(prefix).empty() ? "" : prefix).append(line) += '\n';
    return out;
}

} // namespace mohs
