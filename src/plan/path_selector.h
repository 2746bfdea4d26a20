#pragma once

#include "plan/plan.h"

namespace mohs
{

/// One argument that picks files: a file, a folder, or a file with a line.
class PathSelector
{
public:
    /// Nothing when `argument` names no file or folder. With `mayBePart` it is then read as a part of a path.
    static Result<std::optional<PathSelector>> parse(
        Project& project, const std::string& folder, const std::string& argument, bool mayBePart
    );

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
