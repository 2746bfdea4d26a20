#pragma once

#include "project/darklua.h"
#include "project/file_tree.h"

#include <mutex>

namespace mohs
{

/// The require aliases that `.luaurc` and `.config.luau` files declare, and darklua's `sources`. Safe to use from many
/// threads.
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

    /// The same among darklua's sources, up to the root. Here `name` has its `@`, since a source need not.
    Result<std::optional<Definition>> findSource(std::string_view folder, std::string_view name);
    /// Whether darklua reads `./x` in an `init` file of this folder as the file beside it.
    bool hasDarkluaPaths(std::string_view folder);

    /// Folders have come or gone, with whatever files they hold. Not during a run.
    void forget();

private:
    using Table = StringMap<std::string>;

    Result<Table> read(const std::string& folder);
    Result<DarkluaRequires> readDarklua(std::string_view folder);
    const Result<DarkluaRequires>& darkluaIn(std::string_view folder);

    FileTree& tree;
    std::string root;
    std::mutex mutex;
    StringMap<Result<Table>> tables;
    StringMap<Result<DarkluaRequires>> darklua;
};

} // namespace mohs
