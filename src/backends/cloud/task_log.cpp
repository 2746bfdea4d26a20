#include "backends/cloud/task_log.h"

#include "backends/frames.h"
#include "backends/transcript.h"

#include <span>
#include <utility>

namespace mohs
{

namespace
{

struct Line
{
    /// Zero for a line that is no frame.
    int64_t number = 0;
    bool isRecap = false;
    /// Of a frame, from the tab after its number.
    std::string_view text;
};

Line readLine(std::string_view line, std::string_view token)
{
    size_t start = line.find(token);
    if (start == std::string_view::npos)
        return {.text = line};
    std::string_view frame = line.substr(start + token.size());
    bool isRecap = frame.starts_with('=');
    frame.remove_prefix(isRecap ? 1 : 0);
    size_t tab = std::min(frame.find('\t'), frame.size());
    return {parseInteger(frame.substr(0, tab)).value_or(-1), isRecap, frame.substr(tab)};
}

/// Joins the lines that are no part of a recap. Frames are numbered on from `frames`, and keep any gap between them.
std::string joinFrames(std::span<const Line> lines, std::string_view token, int64_t frames)
{
    std::string text;
    std::optional<int64_t> shift;
    for (const Line& line : lines)
    {
        if (line.isRecap)
            continue;
        if (line.number != 0)
        {
            shift = shift.value_or(frames + 1 - line.number);
            text += format("{}{}", token, line.number + *shift);
        }
        text.append(line.text) += '\n';
    }
    return text;
}

/// Nothing if the recap that starts these lines is not whole.
std::optional<std::string> joinFromRecap(std::span<const Line> lines, std::string_view token)
{
    std::string text;
    for (size_t i = 0; i < lines.size() && lines[i].isRecap && std::cmp_equal(lines[i].number, i + 1); ++i)
    {
        text += format("{}{}{}\n", token, lines[i].number, lines[i].text);
        if (lines[i].text.ends_with('.'))
            return text + joinFrames(lines.subspan(i + 1), token, lines[i].number);
    }
    return std::nullopt;
}

std::optional<std::string> lastStartedIn(std::span<const Line> lines, const std::string& token)
{
    std::optional<std::string> name;
    FrameReader reader(token);
    reader.onText = [](std::string_view /*text*/) {};
    reader.onEvent = [&](const FrameReader::Event& event)
    {
        if (event.size() > 1 && event[0] == "start")
            name = event[1];
    };
    reader.feed(joinFrames(lines, token, 0));
    return name;
}

bool isUnnamed(const TestResult& test)
{
    return !test.isStage && test.name.starts_with(kUnnamedTest);
}

} // namespace

Result<std::string> restoreLog(std::string_view log, const std::string& token)
{
    // A log this short has lost nothing, and may say why the script did not start.
    constexpr size_t kSurelyWhole = 200000;
    std::vector<Line> lines;
    for (std::string_view line : split(log, '\n'))
        lines.push_back(readLine(line, token));
    auto first = std::ranges::find_if(lines, [](const Line& line) { return line.number != 0; });
    if (first == lines.end() ? log.size() < kSurelyWhole : first->number == 1 && !first->isRecap)
        return joinFrames(lines, token, 0);

    for (auto line = first; line != lines.end(); ++line)
        if (std::optional<std::string> text = joinFromRecap({line, lines.end()}, token))
            return std::move(*text);
    std::optional<std::string> name = lastStartedIn(lines, token);
    return fail(
        "{}its results are lost: Open Cloud keeps the last 450 KB of a log, and the place's own modules printed more",
        name ? format("\"{}\" was the last test to start; ", *name) : ""
    );
}

bool lacksNames(const FileResult& file)
{
    return std::ranges::any_of(file.tests, isUnnamed);
}

void restoreNames(FileResult& file, const FileResult& listing)
{
    std::vector<std::pair<TestResult*, const TestResult*>> pairs;
    auto listed = listing.tests.begin();
    for (TestResult& test : file.tests)
    {
        if (test.isStage)
            continue;
        if (listed == listing.tests.end() || listed->isStage || !(isUnnamed(test) || test.name == listed->name))
            return;
        pairs.emplace_back(&test, &*listed++);
    }

    // The listing's scopes follow the file's own, which its stages still use.
    auto shifted = [count = static_cast<int>(file.scopes.size())](int scope) { return scope < 0 ? -1 : scope + count; };
    for (const Scope& scope : listing.scopes)
        file.scopes.push_back({scope.name, shifted(scope.parent)});
    for (auto [test, named] : pairs)
    {
        for (Failure& failure : test->failures)
            if (failure.location.line == 0)
                failure.location.line = named->line;
        test->name = named->name;
        test->line = named->line;
        test->scope = shifted(named->scope);
    }
}

} // namespace mohs
