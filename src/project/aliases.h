#pragma once

#include "project/file_tree.h"

#include <mutex>

namespace mohs
{

/// The require aliases that `.luaurc` and `.config.luau` files declare. Safe to use from many threads.
class Aliases
{
public:
    struct Definition
    {
        std::string target;
        /// The folder of the declaring file, which a relative target starts from.
        std::string folder;
    };

    Aliases(FileTree& tree, std::string root);

    /// The nearest definition of `name`, in any letter case, at or above `folder`.
    Result<std::optional<Definition>> find(std::string_view folder, std::string_view name);

    /// Folders have come or gone, with whatever files they hold. Not during a run.
    void forget() { tables.clear(); }

private:
    using Table = StringMap<std::string>;

    Result<Table> read(const std::string& folder);

    FileTree& tree;
    std::string root;
    std::mutex mutex;
    StringMap<Result<Table>> tables;
};

} // namespace mohs
