#include "project/git.h"

#include "platform/path.h"
#include "platform/process.h"

namespace mohs
{

namespace
{

Result<> appendPaths(const Strings& command, const std::string& top, Strings& paths)
{
    MOHS_TRY(std::string output, captureProgram(command, top));
    for (std::string_view name : split(output, '\0'))
        if (!name.empty())
            paths.push_back(path::resolve(top, name));
    return {};
}

} // namespace

Result<std::string> findRepositoryTop(const std::string& folder)
{
    MOHS_TRY(std::string way, captureProgram({"git", "rev-parse", "--show-cdup"}, folder));
    return path::resolve(folder, trim(way));
}

Result<GitChanges> readGitChanges(const std::string& folder, const std::string& reference)
{
    MOHS_TRY(std::string top, findRepositoryTop(folder));

    Result<std::string> base = captureProgram({"git", "merge-base", "--end-of-options", reference, "HEAD"}, top);
    if (!base)
        return fail(
            "cannot find where \"{}\" and HEAD part; a shallow clone must fetch more history. {}",
            reference,
            base.error().message
        );

    GitChanges changes;
    MOHS_CHECK(appendPaths({"git", "ls-files", "-z", "--others", "--exclude-standard"}, top, changes.changed));
    changes.visible = changes.changed;
    changes.cameOrWent = changes.changed;
    MOHS_CHECK(appendPaths({"git", "ls-files", "-z"}, top, changes.visible));
    Strings diff = {
        "git", "diff", "-z", "--name-status", "--no-renames", "--ignore-submodules=none", std::string(trim(*base)), "--"
    };
    MOHS_TRY(std::string output, captureProgram(diff, top));
    std::vector<std::string_view> fields = split(output, '\0');
    for (size_t at = 0; at + 1 < fields.size(); at += 2)
    {
        changes.changed.push_back(path::resolve(top, fields[at + 1]));
        if (fields[at] != "M")
            changes.cameOrWent.push_back(changes.changed.back());
    }
    return changes;
}

} // namespace mohs
