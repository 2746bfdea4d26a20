#include "cli/source_lines.h"

#include "results/trace.h"

#include <utility>

namespace mohs
{

namespace
{

constexpr size_t kLongestPath = 1024;

std::string lackNote()
{
    return format("Lines are those of the compiled Luau, which has no source maps. {}.", kSourceMapAdvice);
}

std::optional<Location> sourceOf(SourceMaps& maps, const Location& location)
{
    const SourceMap* map = maps.isKnown(location.file) ? maps.of(location.file) : nullptr;
    std::optional<SourceLine> found = map ? map->find(location.line) : std::nullopt;
    return found ? std::optional(Location{map->sources[found->source], found->line}) : std::nullopt;
}

/// The file whose name ends `text`, or nothing. A name may hold spaces, so the longest one is meant.
std::string_view fileEnding(const SourceMaps& maps, std::string_view text)
{
    for (size_t start = text.size() - std::min(text.size(), kLongestPath); start < text.size(); ++start)
    {
        bool startsWord = start == 0 || contains(" \t\n\"'(", text.substr(start - 1, 1));
        if (startsWord && maps.isKnown(text.substr(start)))
            return text.substr(start);
    }
    return {};
}

/// Rewrites each `file:line`.
std::string withSourceLines(SourceMaps& maps, std::string_view text)
{
    std::string mapped;
    size_t copied = 0;
    for (size_t colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1))
    {
        std::string_view before = text.substr(copied, colon - copied);
        if (!isLuauFile(before))
            continue;
        size_t end = std::min(text.find_first_not_of("0123456789", colon + 1), text.size());
        int64_t line = parseInteger(text.substr(colon + 1, end - colon - 1)).value_or(0);
        std::string_view file = fileEnding(maps, before);
        std::optional<Location> source =
            line <= INT32_MAX ? sourceOf(maps, {std::string(file), static_cast<int>(line)}) : std::nullopt;
        if (!source)
            continue;
        mapped.append(before.substr(0, before.size() - file.size()))
            .append(format("{}:{}", source->file, source->line));
        copied = end;
    }
    return mapped.append(text.substr(copied));
}

/// Each `import`, `await` and `try` passes through roblox-ts's runtime, which is no more the user's than ours is.
void dropRuntimeFrames(const SourceMaps& maps, Failure& failure, const Location& test)
{
    Strings frames;
    std::optional<Location> innermost;
    for (std::string_view frame : splitLines(failure.trace))
    {
        std::optional<Location> location = leadingLocation(frame);
        if (location && maps.isRuntime(location->file))
            continue;
        frames.emplace_back(frame);
        if (!innermost)
            innermost = location;
    }
    failure.trace = join(frames, "\n");
    if (maps.isRuntime(failure.location.file))
        failure.location = innermost.value_or(test);
}

/// roblox-ts's `try` raises an error again, with its own line before the one that threw.
void lookBehindTry(SourceMaps& maps, Failure& failure)
{
    while (maps.isKnown(failure.location.file))
    {
        const SourceMap* map = maps.of(failure.location.file);
        std::string prefix = format("{}:{}: ", failure.location.file, failure.location.line);
        if (!map || !map->helperLines.contains(failure.location.line) || !failure.message.starts_with(prefix))
            return;
        std::optional<Location> thrown = leadingLocation(std::string_view(failure.message).substr(prefix.size()));
        if (!thrown)
            return;
        failure.message.erase(0, prefix.size());
        failure.location = std::move(*thrown);
    }
}

/// One line of source may become many. As with statements that share a line, it counts as often as the busiest.
std::vector<FileCoverage> coverageBySource(const SourceMap& map, const FileCoverage& compiled)
{
    std::vector<FileCoverage> files(map.sources.size());
    for (size_t line = 0; line < compiled.lines.size(); ++line)
    {
        std::optional<SourceLine> found = map.find(static_cast<int>(line));
        if (!found || compiled.lines[line] == FileCoverage::kNoCode)
            continue;
        FileCoverage& file = files[found->source];
        file.addHits(found->line, 0);
        int64_t& hits = file.lines[static_cast<size_t>(found->line)];
        hits = std::max(hits, compiled.lines[line]);
    }

    for (const FunctionCoverage& function : compiled.functions)
        if (auto found = map.find(function.line); found && !map.helperLines.contains(function.line))
            files[found->source].functions.push_back({function.name, found->line, function.hits});
    for (FileCoverage& file : files)
        std::ranges::stable_sort(file.functions, {}, &FunctionCoverage::line);
    return files;
}

/// None for a file of nothing but types, which compiles to no line of the user's.
Strings namesInCoverage(SourceMaps& maps, const std::string& output)
{
    const SourceMap* map = maps.of(output);
    if (!map)
        return {output};
    bool hasCode = std::ranges::any_of(map->lines, [](const SourceLine& each) { return each.line != 0; });
    return hasCode ? map->sources : Strings();
}

void showSourceOfCoverage(SourceMaps& maps, Coverage& coverage, Strings& notes)
{
    for (const auto& [output, compiled] : std::exchange(coverage.files, {}))
    {
        const SourceMap* map = maps.of(output);
        if (!map)
        {
            coverage.files[output].merge(compiled);
            if (maps.lacksMap(output))
                appendNew(notes, {lackNote()});
            continue;
        }
        std::vector<FileCoverage> files = coverageBySource(*map, compiled);
        for (size_t i = 0; i < files.size(); ++i)
            if (!files[i].lines.empty())
                coverage.files[map->sources[i]].merge(files[i]);
    }

    std::set<std::string, Coverage::PathOrder> unloaded;
    for (const std::string& output : coverage.unloaded)
        for (std::string& name : namesInCoverage(maps, output))
            if (!coverage.files.contains(name))
                unloaded.insert(std::move(name));
    coverage.unloaded.assign(unloaded.begin(), unloaded.end());
    for (const std::string& output : std::exchange(coverage.unmeasured, {}))
        for (std::string& name : namesInCoverage(maps, output))
            coverage.unmeasured.insert(std::move(name));
}

} // namespace

void showSourceOfMessages(SourceMaps& maps, FileResult& file)
{
    auto rewrite = [&](std::string& text) { text = withSourceLines(maps, text); };
    for (TestResult& test : file.tests)
    {
        if (test.skipReason)
            rewrite(*test.skipReason);
        for (Failure& failure : test.failures)
        {
            lookBehindTry(maps, failure);
            dropRuntimeFrames(maps, failure, {file.path, test.line});
            if (maps.lacksMap(failure.location.file))
                appendNew(file.notes, {lackNote()});
            failure.location = sourceOf(maps, failure.location).value_or(failure.location);
            rewrite(failure.message);
            rewrite(failure.trace);
            rewrite(failure.details);
        }
    }
    for (Strings* texts : {&file.notes, &file.warnings, &file.errors})
        std::ranges::for_each(*texts, rewrite);
}

void showSourceOfTests(SourceMaps& maps, FileResult& file)
{
    const SourceMap* map = maps.of(file.path);
    if (!map)
        return;
    std::vector<int*> lines;
    for (TestResult& test : file.tests)
        if (test.line != 0)
            lines.push_back(&test.line);
    for (int& line : file.focusLines)
        lines.push_back(&line);

    std::set<size_t> sources;
    if (map->sources.size() == 1)
        sources.insert(0);
    std::vector<int> sourceLines;
    for (const int* line : lines)
    {
        std::optional<SourceLine> found = map->find(*line);
        if (!found)
            return;
        sources.insert(found->source);
        sourceLines.push_back(found->line);
    }
    if (sources.size() != 1)
        return;

    const std::string& source = map->sources[*sources.begin()];
    for (size_t i = 0; i < lines.size(); ++i)
        *lines[i] = sourceLines[i];
    for (TestResult& test : file.tests)
        for (Failure& failure : test.failures)
            if (failure.location.file == file.path && failure.location.line == 0)
                failure.location.file = source;
    // Where a line follows the name, that line is the Luau's.
    for (std::string& error : file.errors)
        error = replaceAll(error, file.path + " ", source + " ");
    file.path = source;
}

void showSourceOfSummary(SourceMaps& maps, Summary& summary)
{
    if (summary.coverage)
        showSourceOfCoverage(maps, *summary.coverage, summary.notes);
    for (const auto& [stack, seconds] : std::exchange(summary.profile, {}))
    {
        Strings frames;
        for (const std::string& frame : stack)
            frames.push_back(withSourceLines(maps, frame));
        summary.profile[frames] += seconds;
    }
    appendNew(summary.warnings, maps.warnings());
}

} // namespace mohs
