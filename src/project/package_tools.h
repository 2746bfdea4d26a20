#pragma once

#include "project/file_tree.h"

namespace mohs
{

/// A sentence for each tool whose packages the project declares and has not installed, saying what to run. Most of
/// npm's packages are no Luau, so it is named only if the `symptoms`, the messages of failures, lead to one.
Strings adviseOnInstalling(FileTree& tree, const std::string& root, std::string_view symptoms);

/// npm links a workspace's own packages into `node_modules`. A path through such a link becomes the project's own file
/// or folder, so that it is one module, and is measured. Any other path stays as it is. All are absolute.
std::string followWorkspaceLink(FileTree& tree, const std::string& root, std::string path);

} // namespace mohs
