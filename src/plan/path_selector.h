#pragma once

#include "plan/plan.h"

namespace mohs
{

/// One argument that picks files: a file, a folder, a file with a line, or a part of a path.
class PathSelector
{
public:
    static Result<PathSelector> parse(Project& project, const std::string& folder, const std::string& argument);

    /// Whether it names no file or folder, and so picks the paths that hold it.
    [[nodiscard]] bool isPart() const { return isSubstring; }
    [[nodiscard]] bool matches(std::string_view file) const;

    /// Makes a source pick its compiled output, which is what runs. Fails for a line that no source map can place.
    Result<> followBuild(Project& project, const Inventory& inventory);

    std::string argument;
    /// See PlannedFile::lines. Absent when whole files are picked.
    std::optional<std::vector<int>> lines;

private:
    std::string path;
    std::string output;
    /// The one that was asked for, if `lines` is set.
    int line = 0;
    bool isSubstring = false;
};

} // namespace mohs
