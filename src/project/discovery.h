#pragma once

#include "project/file_tree.h"

namespace mohs
{

/// Whether discovery leaves out a folder of this name, at any depth.
bool isSkippedFolder(std::string_view name);

/// The project's own files, root-relative and in lexical order. Hidden entries, links, package folders and git
/// submodules are left out. A folder that cannot be listed is an error, since it might hold specs.
Result<Strings> discoverFiles(FileTree& tree, const std::string& root);

bool isLuauFile(std::string_view path);
/// Whether `require` could load such a file, as Luau or as one of Rojo's data modules.
bool isModuleFile(std::string_view path);

bool isInPackageFolder(std::string_view path);

} // namespace mohs
