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
std::string shortened(std::string_view line, size_t focus = 0)
{
    size_t start = focus > kMaxLineColumns - 40 ? focus - 40 : 0;
    while (start > 0 && characterLength(line.substr(start)) == 0)
        --start;
    std::string_view shown = fitWidth(line.substr(start), kMaxLineColumns);
    return format("{}{}{}", start ? "..." : "", printable(shown), start + shown.size() < line.size() ? "..." : "");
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
            palette.green(shortened(expected, focus)),
            palette.red(shortened(received, focus))
        );
    }

    std::string text = format(
        "{}  {}",
        palette.green(failure.kind == Failure::Kind::Snapshot ? "- stored" : "- expected"),
        palette.red("+ received")
    );
    if (!failure.differsAt.empty())
        text += format("   first difference at {}", palette.bold(shortened(failure.differsAt)));
    text += "\n\n";

    std::vector<DiffLine> lines = diffValues(expected, received);
    for (size_t i = 0; i < lines.size(); ++i)
    {
        const DiffLine& line = lines[i];
        size_t other = line.kind == DiffLine::Removed ? i + 1 : i - 1;
        size_t focus = other < lines.size() ? commonPrefix(line.text, lines[other].text) : 0;
        if (line.kind == DiffLine::Removed)
            text += palette.green("- " + shortened(line.text, focus));
        else if (line.kind == DiffLine::Added)
            text += palette.red("+ " + shortened(line.text, focus));
        else
            text += palette.dim("  " + shortened(line.text));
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
    std::string text = "\n";
    for (int number = std::max(location.line - kFrameContext, 1); number <= last; ++number)
    {
        std::string source = shortened(replaceAll(lines[static_cast<size_t>(number - 1)], "\t", "    "));
        std::string line =
            format("{:>{}} |{}{}", number, std::to_string(last).size(), source.empty() ? "" : " ", source);
        text +=
            number == location.line ? format("{} {}\n", palette.red(">"), line) : format("  {}\n", palette.dim(line));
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
    std::string out;
    for (std::string_view line : splitLines(text))
        out.append(line.empty() && trim(prefix).empty() ? "" : prefix).append(line) += '\n';
    return out;
}

} // namespace mohs
