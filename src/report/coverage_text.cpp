#include "report/coverage_reports.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr size_t kRowsAlwaysShown = 40;
constexpr size_t kWidestName = 60;

std::string missedText(const FileCoverage& file, size_t columns)
{
    std::string text;
    for (auto [first, last] : file.missedRanges())
    {
        std::string range = first == last ? std::to_string(first) : format("{}-{}", first, last);
        if (!text.empty() && text.size() + range.size() + 7 > columns)
            return text + ", ...";
        text.append(text.empty() ? "" : ", ").append(range);
    }
    return text;
}

std::string cell(const Tally& tally, const Palette& palette)
{
    std::string percent = format("{:>6}", tally.percentText());
    if (tally.covered == tally.total)
        percent = palette.green(percent);
    else
        percent = tally.percent() < 50 ? palette.red(percent) : palette.yellow(percent);
    return format("{} {:<13}", percent, format("{}/{}", tally.covered, tally.total));
}

/// A tracefile has no way to quote a line end.
std::string withoutLineEnds(std::string_view text)
{
    return replaceAll(replaceAll(text, "\n", "\\n"), "\r", "\\r");
}

} // namespace

std::string coverageTable(const Coverage& coverage, const Palette& palette, size_t columns, bool showsAll)
{
    size_t width = 9;
    for (const auto& [path, file] : coverage.files)
        width = std::clamp(displayWidth(path), width, kWidestName);
    auto row = [&](const std::string& name, const Tally& lines, const Tally& functions, std::string_view missed)
    {
        size_t padding = width - std::min(width, displayWidth(name));
        std::string line =
            format("{}{:{}}  {} {} {}", name, "", padding, cell(lines, palette), cell(functions, palette), missed);
        return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    };

    std::string table =
        palette.bold(format("{:{}}  {:<20} {:<20} Missed lines", "File", width, " Lines", " Functions")) + '\n';
    size_t hidden = 0;
    for (const auto& [path, file] : coverage.files)
    {
        Tally lines = file.lineTally();
        if (lines.covered == lines.total && coverage.files.size() > kRowsAlwaysShown && !showsAll)
            ++hidden;
        else
            table += row(
                oneLine(path), lines, file.functionTally(), missedText(file, std::max(columns, width + 64) - width - 44)
            );
    }
    for (const std::string& path : coverage.unmeasured)
        if (!coverage.files.contains(path))
            table += format("{:{}}  {}\n", oneLine(path), width, palette.dim("not measured: it ran from the place"));
    if (hidden > 0)
        table += palette.dim(format("... and {} fully covered", counted(hidden, "file"))) + '\n';
    return table + row("All files", coverage.lineTally(), coverage.functionTally(), "");
}

std::string coverageLcov(const Coverage& coverage)
{
    std::string text;
    for (const auto& [path, file] : coverage.files)
    {
        text += format("TN:\nSF:{}\n", withoutLineEnds(path));

        // lcov tells functions apart by name alone.
        std::string hits;
        StringMap<int> uses;
        for (const FunctionCoverage& function : file.functions)
        {
            std::string name = function.name.empty() ? format("anonymous@{}", function.line) : function.name;
            if (int count = ++uses[name]; count > 1)
                name += format("#{}", count);
            text += format("FN:{},{}\n", function.line, name);
            hits += format("FNDA:{},{}\n", function.hits, name);
        }
        Tally functions = file.functionTally();
        text += format("{}FNF:{}\nFNH:{}\n", hits, functions.total, functions.covered);

        for (size_t line = 0; line < file.lines.size(); ++line)
            if (file.lines[line] != FileCoverage::kNoCode)
                text += format("DA:{},{}\n", line, file.lines[line]);
        Tally lines = file.lineTally();
        text += format("LF:{}\nLH:{}\nend_of_record\n", lines.total, lines.covered);
    }
    return text;
}

} // namespace mohs
