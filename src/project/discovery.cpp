#include "project/discovery.h"

#include "platform/path.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

/// The `path = ...` values of `.gitmodules`. It names submodules whether or not they are checked out.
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

struct Walk
{
    FileTree& tree;
    const std::string& root;
    Strings submodules;
    Strings files;

    Result<> visit(const std::string& folder)
    {
        const FileTree::Listing& listing = tree.list(folder.empty() ? root : path::child(root, folder));
        if (!listing)
            return fail("cannot list the folder {}: {}", folder.empty() ? root : folder, listing.error().message);
        // A submodule's checkout has a `.git` file, which also catches those declared above the root.
        if (!folder.empty() && std::ranges::any_of(*listing, isGitLink))
            return {};

        for (const FolderEntry& entry : *listing)
        {
            if (entry.isLink || entry.name.starts_with('.'))
                continue;
            std::string path = path::child(folder, entry.name);
            if (entry.kind == FileKind::File)
                files.push_back(std::move(path));
            else if (
                entry.kind == FileKind::Folder && !isSkippedFolder(entry.name) &&
                std::ranges::find(submodules, path) == submodules.end()
            )
                MOHS_CHECK(visit(path));
        }
        return {};
    }

    static bool isGitLink(const FolderEntry& entry) { return entry.name == ".git" && entry.kind == FileKind::File; }
};

} // namespace

bool isSkippedFolder(std::string_view name)
{
    constexpr std::array<std::string_view, 8> kSkipped = {
        "target",
        "node_modules",
        "Packages",
        "DevPackages",
        "ServerPackages",
        "_Index",
        "luau_packages",
        "lune_packages"
    };
    return name.starts_with('.') || std::ranges::find(kSkipped, name) != kSkipped.end();
}

Result<Strings> discoverFiles(FileTree& tree, const std::string& root)
{
    Walk walk{tree, root, readSubmodules(tree, root), {}};
    MOHS_CHECK(walk.visit(""));
    return std::move(walk.files);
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
    std::vector<std::string_view> names = split(path, '/');
    return std::ranges::any_of(
        names, [](std::string_view name) { return !name.starts_with('.') && isSkippedFolder(name); }
    );
}

} // namespace mohs
