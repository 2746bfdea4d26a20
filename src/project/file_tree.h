#pragma once

#include "platform/files.h"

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

private:
    std::shared_mutex mutex;
    StringMap<Listing> folders;
};

} // namespace mohs
