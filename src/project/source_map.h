#pragma once

#include "project/project.h"

#include <set>

namespace mohs
{

struct SourceLine
{
    /// An index into the map's sources.
    size_t source = 0;
    /// From 1, or 0 where the compiler added the line of its own accord.
    int line = 0;

    bool operator==(const SourceLine& other) const = default;
};

/// Where each line of a compiled file comes from.
struct SourceMap
{
    /// Relative to the root.
    Strings sources;
    /// The first is that of the output's line 1.
    std::vector<SourceLine> lines;
    /// The output's lines that open a function which the user never wrote, such as a class's `__tostring`.
    std::set<int> helperLines;

    [[nodiscard]] std::optional<SourceLine> find(int outputLine) const;
};

/// Reads the `mappings` of a version 3 source map. A line comes from where its first segment with a source does.
Result<std::vector<SourceLine>> decodeMappings(std::string_view mappings, size_t sourceCount);

/// The map that the last line of `output` holds or names, or else `output` with `.map` added. Nothing when there is
/// none. Fails when it is damaged, or is not of the files as they are now.
Result<std::optional<SourceMap>> readSourceMap(const Project& project, const std::string& output);

/// Fails when the map of `output` proves that its TypeScript has been edited or deleted since. Dates prove nothing, and
/// nor does a map that is damaged.
Result<> checkSourcesAreAsCompiled(const Project& project, const std::string& output);

/// For Luau that a build copies. Nothing when the two differ.
std::optional<SourceMap> mapOfCopy(const Project& project, const std::string& output, const std::string& source);

} // namespace mohs
