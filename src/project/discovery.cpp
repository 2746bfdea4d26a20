#include "project/discovery.h"

#include "platform/path.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace mohs
{

namespace
{

bool isPackageFolderName(std::string_view name)
{
    constexpr std::array<std::string_view, 9> kNames = {
        "node_modules",
        "Packages",
        "DevPackages",
        "ServerPackages",
        "_Index",
        "luau_packages",
        "lune_packages",
        "roblox_packages",
        "roblox_server_packages"
    };
    return std::ranges::find(kNames, name) != kNames.end();
}

struct Walk
{
    FileTree& tree;
    const std::string& root;
    Strings submodules;
    Discovery found;

    /// `isNamed` says to enter it even if it is a submodule.
    Result<> visit(const std::string& folder, bool isNamed)
    {
        std::string absolute = folder.empty() ? root : path::child(root, folder);
        const FileTree::Listing& listing = tree.list(absolute);
        if (!listing)
            return fail("cannot list the folder {}: {}", folder.empty() ? root : folder, listing.error().message);
        // A submodule's checkout has a `.git` file, which also catches those declared above the root.
        if (!isNamed && std::ranges::any_of(*listing, isGitLink))
        {
            found.skipped.push_back(folder);
            return {};
        }

        for (const FolderEntry& entry : *listing)
        {
            std::string path = path::child(folder, entry.name);
            bool isFolder = entry.kind == FileKind::Folder;
            if (entry.isLink || entry.name.starts_with('.') || (isFolder && isOthersFolder(absolute, path)))
                found.skipped.push_back(std::move(path));
            else if (entry.kind == FileKind::File)
                found.files.push_back(std::move(path));
            else if (isFolder)
                MOHS_CHECK(visit(path, false));
        }
        return {};
    }

    [[nodiscard]] bool isOthersFolder(const std::string& parent, const std::string& folder) const
    {
        return isPackageFolderName(path::name(folder)) || isCargoOutput(tree, parent, path::name(folder)) ||
               std::ranges::find(submodules, folder) != submodules.end();
    }

    static bool isGitLink(const FolderEntry& entry) { return entry.name == ".git" && entry.kind == FileKind::File; }
};

} // namespace

Strings readSubmodules(FileTree& tree, const std::string& root)
{
    Strings folders;
    std::string file = path::child(root, ".gitmodules");
    std::string text = tree.isFile(file) ? readTextFile(file).value_or("") : "";
    for (std::string_view line : splitLines(text))
    {
        size_t equals = line.find('=');
        if (equals != std::string_view::npos && trim(line.substr(0, equals)) == "path")
            folders.push_back(replaceAll(trim(line.substr(equals + 1)), "\"", ""));
    }
    return folders;
}

Result<Discovery> discoverFiles(FileTree& tree, const std::string& root)
{
    Walk walk{tree, root, readSubmodules(tree, root), {}};
    MOHS_CHECK(walk.visit("", true));
    return std::move(walk.found);
}

Result<Strings> discoverNamedFiles(FileTree& tree, const std::string& root, const Strings& skipped, const Glob& glob)
{
    Walk walk{tree, root, {}, {}};
    // By real path, so that links which lead in a circle come to an end.
    std::set<std::string> entered;
    for (Strings pending = skipped; !pending.empty(); pending = std::exchange(walk.found.skipped, {}))
    {
        for (const std::string& entry : pending)
        {
            if (!contains(glob.pattern(), path::name(entry)) || !glob.names(entry))
                continue;
            std::string absolute = path::child(root, entry);
            if (tree.isFile(absolute))
                walk.found.files.push_back(entry);
            else if (
                tree.kindOf(absolute) == FileKind::Folder && entered.insert(realPath(absolute).value_or("")).second
            )
                MOHS_CHECK(walk.visit(entry, true));
        }
    }
    std::ranges::sort(walk.found.files, path::precedes);
    return std::move(walk.found.files);
}

bool isCargoOutput(FileTree& tree, std::string_view folder, std::string_view name)
{
    return name == "target" &&
           (tree.find(folder, "Cargo.toml") || tree.find(path::child(folder, name), "CACHEDIR.TAG"));
}

std::optional<std::string> folderSpecAsFile(std::string_view path)
{
    std::string_view name = path::name(path);
    if (name != "init.luau" && name != "init.lua" && name != "index.ts" && name != "index.tsx")
        return std::nullopt;
    std::string folder = asciiLower(path::parent(path));
    if (!folder.ends_with(".spec") && !folder.ends_with(".test") && !folder.ends_with(".bench"))
        return std::nullopt;
    return std::string(path::parent(path)).append(name.substr(name.find('.')));
}

bool matchesSpec(const Glob& glob, std::string_view path)
{
    if (glob.matches(path))
        return true;
    std::optional<std::string> asFile = folderSpecAsFile(path);
    return asFile && glob.matches(*asFile);
}

bool matchesSpec(const std::vector<Glob>& globs, std::string_view path)
{
    return std::ranges::any_of(globs, [&](const Glob& glob) { return matchesSpec(glob, path); });
}

bool isConfigurationName(std::string_view name)
{
    static const std::vector<Glob> kNames = knownGlobs({
        "{mohs,lest,wally,pesde,rotriever,rokit,aftman,foreman}.toml",
        ".darklua*.json{,5}",
        ".{luaurc,config.luau,env,gitmodules}",
        "*.project.json{,c}",
        "{jest.config,init.spec}.lua{,u}",
        "*.{meta,model}.json{,c}",
        "{package,package-lock,tsconfig*}.json",
        "{wally,pesde,rotriever,yarn,bun}.lock",
        "pnpm-lock.yaml",
        "tessera.config.ts",
    });
    return matchesAny(kNames, name);
}

bool isTypeScriptFile(std::string_view path)
{
    return path.ends_with(".ts") || path.ends_with(".tsx");
}

bool isLuauFile(std::string_view path)
{
    return path.ends_with(".luau") || path.ends_with(".lua");
}

bool isModuleFile(std::string_view path)
{
    constexpr std::array<std::string_view, 5> kData = {".json", ".jsonc", ".toml", ".yaml", ".yml"};
    return isLuauFile(path) ||
           std::ranges::any_of(kData, [&](std::string_view ending) { return path.ends_with(ending); });
}

bool isInPackageFolder(std::string_view path)
{
    return std::ranges::any_of(split(path, '/'), isPackageFolderName);
}

} // namespace mohs
