#pragma once

#include "platform/files.h"

#include <functional>
#include <memory>
#include <shared_mutex>

namespace mohs
{

/// The disk's folders, each listed once and then answered from memory. Safe to read from many threads.
class FileTree
{
public:
    using Listing = Result<std::vector<FolderEntry>>;

    /// Valid until the folder is forgotten.
    const Listing& list(std::string_view folder);

    FileKind kindOf(std::string_view path);
    bool isFile(std::string_view path) { return kindOf(path) == FileKind::File; }
    const FolderEntry* find(std::string_view folder, std::string_view name);

    /// The real path of a file that is reached through a link below `base`, or else nothing.
    std::string followLinks(std::string_view file, std::string_view base);

    /// Drops what is known of `path`: its entry in its folder, and all beneath it. Not while other threads read.
    void forget(std::string_view path);

    /// Called with each folder just before it is listed, so that a watcher can miss no change to it.
    std::function<void(const std::string&)> onList;

private:
    std::shared_mutex mutex;
    StringMap<Listing> folders;
};

} // namespace mohs
