#include "project/file_tree.h"

#include "platform/path.h"

#include <algorithm>
#include <mutex>

namespace mohs
{

const FileTree::Listing& FileTree::list(std::string_view folder)
{
    {
        std::shared_lock lock(mutex);
        if (auto known = folders.find(folder); known != folders.end())
            return known->second;
    }

    std::string path(folder);
    if (onList)
        onList(path);
    Listing listing = listFolder(path);
    // A link that leads nowhere is never listed, yet what it leads to may be made.
    if (onList && listing)
        for (const FolderEntry& entry : *listing)
            if (entry.isLink && entry.kind == FileKind::Missing)
                onList(path::child(path, entry.name));
    std::unique_lock lock(mutex);
    return folders.try_emplace(std::move(path), std::move(listing)).first->second;
}

const FolderEntry* FileTree::find(std::string_view folder, std::string_view name)
{
    const Listing& listing = list(folder);
    if (!listing)
        return nullptr;

    auto entry = std::ranges::lower_bound(*listing, name, {}, &FolderEntry::name);
    if (entry != listing->end() && entry->name == name)
        return &*entry;
    if constexpr (path::kIgnoresCase)
        for (const FolderEntry& other : *listing)
            if (other.name.size() == name.size() && asciiLower(other.name) == asciiLower(name))
                return &other;
    return nullptr;
}

FileKind FileTree::kindOf(std::string_view path)
{
    if (path::parent(path) == path)
        return FileKind::Folder;
    const FolderEntry* entry = find(path::parent(path), path::name(path));
    return entry ? entry->kind : FileKind::Missing;
}

std::string FileTree::followLinks(std::string_view file, std::string_view base)
{
    for (std::string_view part = file; !path::isWithin(base, part) && path::parent(part) != part;
         part = path::parent(part))
        if (const FolderEntry* entry = find(path::parent(part), path::name(part)); entry && entry->isLink)
            return realPath(std::string(file)).value_or("");
    return "";
}

void FileTree::forget(std::string_view path)
{
    std::erase_if(
        folders,
        [&](const auto& entry) { return entry.first == path::parent(path) || path::isWithin(entry.first, path); }
    );
}

} // namespace mohs
