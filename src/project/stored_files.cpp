#include "project/stored_files.h"

#include "platform/native.h"
#include "platform/stored_paths.h"

#include <set>

namespace mohs
{

namespace
{

struct Move
{
    std::string from;
    std::string to;
};

std::vector<Move> findMoves(Project& project, const TypeScriptBuild& build)
{
    std::set<std::string_view> folders;
    for (const auto& [output, source] : build.sourcesByOutput())
        folders.insert(path::parent(output));

    std::vector<Move> moves;
    for (std::string_view folder : folders)
    {
        for (std::string& file : listStoredFiles(project, folder))
        {
            std::string output = specOfStoredFile(file).value_or("");
            std::string source = build.sourceOf(output);
            if (source == output)
                continue;
            std::string to = path::child(
                path::child(path::parent(source), path::name(path::parent(file))),
                format("{}{}", path::name(source), path::name(file).substr(path::name(output).size()))
            );
            moves.push_back({std::move(file), std::move(to)});
        }
    }
    return moves;
}

} // namespace

Strings listStoredFiles(const Project& project, std::string_view folder)
{
    Strings files;
    for (std::string_view name : {kReplayFolder, kSnapshotFolder})
    {
        std::string inner = path::child(folder, name);
        for (const FolderEntry& entry : listFolder(project.absolute(inner)).value_or(std::vector<FolderEntry>()))
            if (std::string file = path::child(inner, entry.name); specOfStoredFile(file))
                files.push_back(std::move(file));
    }
    return files;
}

Result<bool> moveStoredFilesToSources(Project& project, const TypeScriptBuild& build, Strings& notes, Strings& warnings)
{
    if (findMoves(project, build).empty())
        return false;

    // Another run may be moving them too.
    FolderLock lock(project.root);
    bool hasChangedAny = false;
    for (const auto& [from, to] : findMoves(project, build))
    {
        std::string fromFile = project.absolute(from);
        std::string toFile = project.absolute(to);
        if (inspectFile(toFile).kind == FileKind::Missing)
        {
            if (Result<> moved = moveFile(fromFile, toFile); !moved)
                return fail("cannot move {} to {}: {}", from, to, moved.error().message);
            notes.push_back(format("Moved {} to {}, where no build deletes it. Commit it there.", from, to));
        }
        // roblox-ts copies those of a spec that is written in Luau.
        else if (Result<std::string> old = readFile(fromFile); old && *old == readFile(toFile).value_or(""))
            std::ignore = removeFile(fromFile);
        else
        {
            warnings.push_back(format("{} is not used, since {} takes its place; delete it", from, to));
            continue;
        }
        hasChangedAny = true;
        project.tree.forget(path::parent(fromFile));
        project.tree.forget(path::parent(toFile));
    }
    return hasChangedAny;
}

} // namespace mohs
