#include "plan/source_maps.h"

#include "platform/path.h"

namespace mohs
{

namespace
{

bool isMapFile(std::string_view file)
{
    return file.ends_with(".luau.map") || file.ends_with(".lua.map");
}

} // namespace

SourceMaps::SourceMaps(Project& project, const Inventory& inventory)
    : project(project)
    , inventory(inventory)
    , isCompiled(
          project.tree.isFile(project.absolute("tsconfig.json")) || std::ranges::any_of(inventory.files, isMapFile)
      )
{
}

bool SourceMaps::isKnown(std::string_view file) const
{
    return std::ranges::binary_search(inventory.files, file, path::precedes) ||
           (inventory.typeScript && inventory.typeScript->sourcesByOutput().contains(file));
}

bool SourceMaps::isRuntime(std::string_view file) const
{
    std::string_view stem = path::name(file).substr(0, path::name(file).rfind('.'));
    if (!isCompiled || (stem != "RuntimeLib" && stem != "Promise"))
        return false;
    std::string folder = project.absolute(path::parent(file));
    return project.tree.find(folder, "RuntimeLib.lua") || project.tree.find(folder, "RuntimeLib.luau");
}

const SourceMaps::Entry& SourceMaps::entryOf(const std::string& output)
{
    std::unique_lock lock(mutex);
    if (auto known = entries.find(output); known != entries.end())
        return known->second;
    lock.unlock();

    std::string source = inventory.sourceOf(output);
    Entry entry =
        source != output && isLuauFile(source) ? mapOfCopy(project, output, source) : readSourceMap(project, output);
    lock.lock();
    return entries.try_emplace(output, std::move(entry)).first->second;
}

const SourceMap* SourceMaps::of(const std::string& output)
{
    if (!isCompiled || !isLuauFile(output))
        return nullptr;
    const Entry& entry = entryOf(output);
    return entry && *entry ? &**entry : nullptr;
}

Strings SourceMaps::sourcesOf(const std::string& output)
{
    if (std::string source = inventory.sourceOf(output); source != output)
        return {source};
    const SourceMap* map = of(output);
    return map ? map->sources : Strings();
}

bool SourceMaps::lacksMap(const std::string& output)
{
    if (!isLuauFile(output) || !isTypeScriptFile(inventory.sourceOf(output)))
        return false;
    const Entry& entry = entryOf(output);
    return entry && !*entry;
}

Strings SourceMaps::warnings()
{
    std::scoped_lock lock(mutex);
    Strings all;
    for (const auto& [output, entry] : entries)
        if (!entry)
            all.push_back(format("the source map of {} is not used: {}", output, entry.error().message));
    return all;
}

} // namespace mohs
