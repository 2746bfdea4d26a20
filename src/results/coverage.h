#pragma once

#include "platform/path.h"
#include "platform/text.h"

#include <map>
#include <set>

namespace mohs
{

struct FunctionCoverage
{
    std::string name;
    int line = 0;
    int64_t hits = 0;
};

struct Tally
{
    size_t covered = 0;
    size_t total = 0;

    Tally& operator+=(const Tally& other);
    /// 100 when there is nothing to cover.
    [[nodiscard]] double percent() const;
    /// With one decimal, rounded down, so that only the whole reads as 100.
    [[nodiscard]] std::string percentText() const;
};

struct FileCoverage
{
    static constexpr int64_t kNoCode = -1;

    /// Hits by line number, or kNoCode.
    std::vector<int64_t> lines;
    /// In the order of the source. A function with no statement has nothing to cover, and is left out.
    std::vector<FunctionCoverage> functions;

    void addHits(int line, int64_t hits);
    /// Adds another run of the same source.
    void merge(const FileCoverage& other);

    [[nodiscard]] Tally lineTally() const;
    [[nodiscard]] Tally functionTally() const;
    /// First and last line of each run of missed lines that no covered line interrupts.
    [[nodiscard]] std::vector<std::pair<int, int>> missedRanges() const;
};

struct Coverage
{
    struct PathOrder
    {
        bool operator()(const std::string& a, const std::string& b) const { return path::precedes(a, b); }
    };

    std::map<std::string, FileCoverage, PathOrder> files;
    /// Source files that nothing loaded, and that are not counted because `coverage.include` is unset.
    Strings unloaded;
    /// Modules that ran from a place, where nothing counts their lines.
    std::set<std::string> unmeasured;
    /// The gate, in percent of lines.
    std::optional<double> min;

    [[nodiscard]] Tally lineTally() const;
    [[nodiscard]] Tally functionTally() const;
};

} // namespace mohs
