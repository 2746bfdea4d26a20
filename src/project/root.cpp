#include "project/root.h"

#include "platform/path.h"
#include "platform/system.h"
#include "project/darklua.h"
#include "project/place.h"

#include <algorithm>

namespace mohs
{

namespace
{

bool isConfiguration(std::string_view name)
{
    return name == "mohs.toml" || name == "lest.toml";
}

bool isManifest(std::string_view name)
{
    return isRojoProject(name) || isDarkluaConfig(name) || name == "wally.toml" || name == "pesde.toml" ||
           name == "rotriever.toml" || name == "tessera.config.ts";
}

} // namespace

std::string findRoot(const std::string& folder)
{
    std::optional<std::string> home = homeFolder();
    std::optional<std::string> nearestManifest;
    for (std::string at = folder;;)
    {
        std::vector<FolderEntry> entries = listFolder(at).value_or(std::vector<FolderEntry>());
        if (std::ranges::any_of(entries, isConfiguration, &FolderEntry::name))
            return at;
        // A stray manifest must not make a project of the whole home folder.
        if (at == home)
            break;
        if (!nearestManifest && std::ranges::any_of(entries, isManifest, &FolderEntry::name))
            nearestManifest = at;
        if (std::ranges::find(entries, ".git", &FolderEntry::name) != entries.end())
            break;

        // A configuration can name programs to run, so none is taken from where any user could have put it.
        at = std::string(path::parent(at));
        if (path::parent(at) == at || inspectFile(at).isShared)
            break;
    }
    return nearestManifest.value_or(folder);
}

std::optional<std::string> homeFolder()
{
    for (const char* name : {"HOME", "USERPROFILE"})
        if (std::optional<std::string> home = getEnvironment(name); home && !home->empty())
            return path::resolve("/", replaceAll(*home, "\\", "/"));
    return std::nullopt;
}

} // namespace mohs
