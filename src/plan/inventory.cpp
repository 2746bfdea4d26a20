#include "plan/inventory.h"

#include "platform/stored_paths.h"

namespace mohs
{

namespace
{

void sortOnce(Strings& paths)
{
    std::ranges::sort(paths, path::precedes);
    paths.erase(std::ranges::unique(paths).begin(), paths.end());
}

} // namespace

Result<Inventory> Inventory::take(Project& project)
{
    Inventory inventory;
    MOHS_TRY(static_cast<Discovery&>(inventory), discoverFiles(project.tree, project.root));
    MOHS_TRY(inventory.typeScript, TypeScriptBuild::find(project, inventory.files));
    if (inventory.typeScript)
        inventory.files = inventory.typeScript->withOutputs(inventory.files);

    // roblox-ts copies the stored files to its output, where they have no spec.
    auto isCopy = [&](const std::string& spec)
    {
        return inventory.typeScript && inventory.typeScript->isOutput(spec) &&
               !project.tree.isFile(project.absolute(spec));
    };
    for (const std::string& file : inventory.files)
        if (std::optional<std::string> spec = specOfStoredFile(file); spec && !isCopy(*spec))
            inventory.storedFiles.push_back(file);

    for (const SuiteConfig& suite : project.config.suites)
        for (const Glob& glob : suite.include)
            MOHS_CHECK(inventory.addNamedFiles(project, glob));
    for (const Glob& glob : project.config.coverage.include)
        MOHS_CHECK(inventory.addNamedFiles(project, glob));
    sortOnce(inventory.storedFiles);
    return inventory;
}

Result<> Inventory::addNamedFiles(Project& project, const Glob& glob)
{
    MOHS_TRY(Strings named, discoverNamedFiles(project.tree, project.root, skipped, glob));
    for (std::string& file : named)
    {
        std::optional<std::string> spec = specOfStoredFile(file);
        if (matchesSpec(glob, spec.value_or(file)))
            (spec ? storedFiles : namedByPattern[glob.pattern()]).push_back(std::move(file));
    }
    return {};
}

Strings Inventory::filesFor(const std::vector<Glob>& globs) const
{
    Strings all = files;
    for (const Glob& glob : globs)
        if (auto named = namedByPattern.find(glob.pattern()); named != namedByPattern.end())
            all.insert(all.end(), named->second.begin(), named->second.end());
    if (all.size() > files.size())
        sortOnce(all);
    return all;
}

std::string Inventory::sourceOf(const std::string& spec) const
{
    return typeScript ? typeScript->sourceOf(spec) : spec;
}

} // namespace mohs
