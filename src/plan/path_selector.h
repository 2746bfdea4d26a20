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

    /// Relative to the root.
    [[nodiscard]] const std::string& target() const { return path; }
    /// For a source whose compiled output is what runs.
    void alsoMatch(std::string other) { output = std::move(other); }

    std::string argument;
    /// See PlannedFile::lines. Absent when whole files are picked.
    std::optional<std::vector<int>> lines;

private:
    std::string path;
    std::string output;
    bool isSubstring = false;
};

} // namespace mohs
