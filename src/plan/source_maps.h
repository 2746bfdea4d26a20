#pragma once

#include "plan/inventory.h"
#include "project/source_map.h"

#include <map>

namespace mohs
{

/// The source maps of a project's Luau, each read when it is first asked for. Safe from any thread.
class SourceMaps
{
public:
    SourceMaps(Project& project, const Inventory& inventory);

    /// False for a project with no `tsconfig.json` and no `.luau.map` file, in which nothing is read.
    [[nodiscard]] bool mayExist() const { return isCompiled; }
    /// Whether this is a Luau file of the project's own.
    [[nodiscard]] bool isKnown(std::string_view file) const;
    /// Whether it is roblox-ts's `RuntimeLib`, or the `Promise` beside it.
    [[nodiscard]] bool isRuntime(std::string_view file) const;

    /// Null when the file has no map that can be trusted.
    const SourceMap* of(const std::string& output);
    /// What it is compiled or copied from, map or no map. Empty for any other file.
    Strings sourcesOf(const std::string& output);
    /// Whether it is compiled from TypeScript by a build that writes no maps.
    bool lacksMap(const std::string& output);

    /// Says of each map that was asked for in vain what is wrong with it.
    Strings warnings();

private:
    using Entry = Result<std::optional<SourceMap>>;

    const Entry& entryOf(const std::string& output);

    Project& project;
    const Inventory& inventory;
    bool isCompiled;
    std::mutex mutex;
    std::map<std::string, Entry> entries;
};

/// What to do when `SourceMaps::lacksMap`.
constexpr std::string_view kSourceMapAdvice =
    "`mohs init` sets up the roblox-ts plugin that writes them; then delete the output and compile again";

} // namespace mohs
