#include "cli/watch_changes.h"

#include "plan/changes.h"
#include "platform/hash.h"
#include "platform/stored_paths.h"

namespace mohs
{

namespace
{

uint64_t hashOfFile(const std::string& path)
{
    return stableHash(readFile(path).value_or(""));
}

/// A folder of snapshots or replays that comes or goes may have no event for each file.
void addStoredFiles(std::set<std::string>& paths, FileTree& tree)
{
    Strings folders;
    std::ranges::copy_if(paths, std::back_inserter(folders), isStoredFolder);
    for (const std::string& folder : folders)
    {
        auto addAll = [&](const FileTree::Listing& listing)
        {
            for (const FolderEntry& entry : listing.value_or(std::vector<FolderEntry>()))
                paths.insert(path::child(folder, entry.name));
        };
        addAll(tree.list(folder));
        addAll(listFolder(folder));
    }
}

/// Whether a spec could load the file or see it in the tree. Editors' scratch files end here.
bool isSource(const std::string& path, bool cameOrWent, const Workspace& workspace)
{
    if (isLuauFile(path) || isTypeScriptFile(path) || workspace.modules.has(path))
        return true;
    Place* place = workspace.project->place.get();
    if (!cameOrWent)
    {
        const PlaceNode* instance = place ? place->instanceOf(path) : nullptr;
        return instance && instance->content == NodeContent::Text;
    }
    bool isScratch = path::name(path).starts_with('.') || path.ends_with('~');
    return place && (becomesAnInstance(path::name(path)) || (place->hasSyncRules() && !isScratch));
}

} // namespace

void OwnWrites::note(const std::string& path)
{
    hashes[path] = hashOfFile(path);
}

bool OwnWrites::recognise(const std::string& path)
{
    auto noted = hashes.find(path);
    if (noted != hashes.end() && noted->second == hashOfFile(path))
        return true;
    hashes.erase(path);
    return false;
}

WatchChanges readWatchChanges(std::set<std::string> paths, const Workspace& workspace, OwnWrites& ownWrites)
{
    Project& project = *workspace.project;
    addStoredFiles(paths, project.tree);

    WatchChanges found;
    for (const std::string& path : paths)
    {
        if (path::name(path) == ".git" || path::name(path) == ".mohs" ||
            std::ranges::find(ownWrites.reports, path) != ownWrites.reports.end())
            continue;
        // The root, or a folder above it, has been made again.
        if (path::isWithin(project.root, path) || affectsEverything(project, path))
            found.needsReload = true;
        if (path::isWithin(project.root, path))
            continue;

        FileKind before = project.tree.kindOf(path);
        FileKind now = inspectFile(path).kind;
        bool isFolder = before == FileKind::Folder || now == FileKind::Folder;
        bool cameOrWent = before != now || isFolder;
        bool isStored = specOfStoredFile(path).has_value();
        if (!isFolder && !isStored && !isSource(path, cameOrWent, workspace))
            continue;

        // A link that now leads to another file changes where requires lead.
        if (cameOrWent || isLink(path))
            found.cameOrWent.push_back(path);
        if (!isStoredFolder(path) && !(isStored && ownWrites.recognise(path)))
            addChange(found.changes, project, path, cameOrWent);
    }
    return found;
}

} // namespace mohs
