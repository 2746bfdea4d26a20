#include "results/coverage.h"

#include <algorithm>

namespace mohs
{

Tally& Tally::operator+=(const Tally& other)
{
    covered += other.covered;
    total += other.total;
    return *this;
}

double Tally::percent() const
{
    return total == 0 ? 100 : 100.0 * static_cast<double>(covered) / static_cast<double>(total);
}

std::string Tally::percentText() const
{
    size_t permille = total == 0 ? 1000 : covered * 1000 / total;
    return format("{}.{}%", permille / 10, permille % 10);
}

void FileCoverage::addHits(int line, int64_t hits)
{
    auto index = static_cast<size_t>(line);
    if (index >= lines.size())
        lines.resize(index + 1, kNoCode);
    lines[index] = std::max<int64_t>(lines[index], 0) + hits;
}

void FileCoverage::merge(const FileCoverage& other)
{
    for (size_t line = other.lines.size(); line-- > 0;)
        if (other.lines[line] != kNoCode)
            addHits(static_cast<int>(line), other.lines[line]);

    if (functions.empty())
        functions = other.functions;
    else if (functions.size() == other.functions.size())
        for (size_t i = 0; i < functions.size(); ++i)
            functions[i].hits += other.functions[i].hits;
}

Tally FileCoverage::lineTally() const
{
    auto count = [&](int64_t least)
    { return static_cast<size_t>(std::ranges::count_if(lines, [&](int64_t hits) { return hits >= least; })); };
    return {count(1), count(0)};
}

Tally FileCoverage::functionTally() const
{
    return {
        functions.size() - static_cast<size_t>(std::ranges::count(functions, 0, &FunctionCoverage::hits)),
        functions.size()
    };
}

std::vector<std::pair<int, int>> FileCoverage::missedRanges() const
{
    std::vector<std::pair<int, int>> ranges;
    bool isOpen = false;
    for (int line = 0; line < std::ssize(lines); ++line)
    {
        int64_t hits = lines[static_cast<size_t>(line)];
        if (hits == 0 && isOpen)
            ranges.back().second = line;
        else if (hits == 0)
            ranges.emplace_back(line, line);
        isOpen = hits == kNoCode ? isOpen : hits == 0;
    }
    return ranges;
}

Tally Coverage::lineTally() const
{
    Tally tally;
    for (const auto& [path, file] : files)
        tally += file.lineTally();
    return tally;
}

Tally Coverage::functionTally() const
{
    Tally tally;
    for (const auto& [path, file] : files)
        tally += file.functionTally();
    return tally;
}

} // namespace mohs
