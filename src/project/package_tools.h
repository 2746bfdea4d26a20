#pragma once

#include "project/file_tree.h"

namespace mohs
{

/// A sentence for each tool whose packages the project declares and has not installed, saying what to run.
Strings adviseOnInstalling(FileTree& tree, const std::string& root);

} // namespace mohs
