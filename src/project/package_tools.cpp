#include "project/package_tools.h"

#include "platform/path.h"
#include "project/discovery.h"
#include "project/toml_table.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

/// Mohs stands in for these, so a project runs without them.
bool isTestFramework(std::string_view package)
{
    std::string name = asciiLower(path::name(package));
    return name == "jest" || name == "jestglobals" || name == "jest-globals" || name == "testez" || name == "mohs";
}

class Installation
{
public:
    Installation(FileTree& tree, const std::string& root)
        : tree(tree)
        , root(root)
    {
    }

    void checkManifest(std::string_view file, const Strings& folders, std::string_view command)
    {
        if (!tree.find(root, file))
            return;
        Json manifest = readTextFile(path::child(root, file)).and_then(parseTomlData).value_or(Json());
        for (const std::string& package : dependenciesIn(manifest))
        {
            auto holdsIt = [&](const std::string& folder) { return hasModule(path::child(folder, package)); };
            if (std::ranges::none_of(folders, holdsIt))
            {
                advise(file, package, command);
                return;
            }
        }
    }

    void checkNpm()
    {
        if (!tree.find(root, "package.json"))
            return;
        Json manifest = readTextFile(path::child(root, "package.json")).and_then(parseJson).value_or(Json());
        Strings packages = dependenciesIn(manifest);
        auto missing = std::ranges::find_if(
            packages, [&](const std::string& package) { return !has(path::child("node_modules", package)); }
        );
        if (missing != packages.end())
            advise("package.json", *missing, format("{} install", npmClient()));
        if (std::ranges::find(packages, "npmluau") != packages.end() && !has("node_modules/.luau-aliases"))
            advice.emplace_back("node_modules/.luau-aliases has not been made; after installing, run `npx npmluau`.");
    }

    void checkSubmodules()
    {
        for (const std::string& folder : readSubmodules(tree, root))
        {
            const FileTree::Listing& listing = tree.list(path::resolve(root, folder));
            if (!listing || listing->empty())
            {
                advice.push_back(format(
                    "The submodule {} is not checked out; run `git submodule update --init --recursive`.", folder
                ));
                return;
            }
        }
    }

    Strings advice;

private:
    static Strings dependenciesIn(const Json& manifest)
    {
        Strings packages;
        for (const auto& [section, entries] : manifest.members())
        {
            std::string name = asciiLower(section);
            if (!name.ends_with("dependencies") || name.starts_with("peer") || name.starts_with("optional"))
                continue;
            for (const auto& [package, version] : entries.members())
                if (!isTestFramework(package))
                    packages.push_back(package);
        }
        return packages;
    }

    std::string_view npmClient()
    {
        constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kLocks = {
            {{"yarn.lock", "yarn"}, {"pnpm-lock.yaml", "pnpm"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}}
        };
        for (auto [lock, client] : kLocks)
            if (has(lock))
                return client;
        return "npm";
    }

    bool has(std::string_view entry) { return tree.kindOf(path::resolve(root, entry)) != FileKind::Missing; }
    bool hasModule(const std::string& name) { return has(name) || has(name + ".lua") || has(name + ".luau"); }

    void advise(std::string_view file, std::string_view package, std::string_view command)
    {
        advice.push_back(format("{} names the package {}, which is not installed; run `{}`.", file, package, command));
    }

    FileTree& tree;
    const std::string& root;
};

} // namespace

Strings adviseOnInstalling(FileTree& tree, const std::string& root, std::string_view symptoms)
{
    Installation installation(tree, root);
    installation.checkManifest("wally.toml", {"Packages", "DevPackages", "ServerPackages"}, "wally install");
    installation.checkManifest(
        "pesde.toml", {"roblox_packages", "roblox_server_packages", "luau_packages", "lune_packages"}, "pesde install"
    );
    installation.checkManifest("rotriever.toml", {"Packages", "Packages/Dev"}, "rotrieve install");
    if (contains(symptoms, "node_modules") || contains(symptoms, "rbxts"))
        installation.checkNpm();
    installation.checkSubmodules();
    return std::move(installation.advice);
}

std::string followWorkspaceLink(FileTree& tree, const std::string& root, std::string path)
{
    if (!contains(path, "/node_modules/"))
        return path;
    std::string real = tree.followLinks(path, root);
    bool isOwn = !real.empty() && path::isWithin(real, root) && !isInPackageFolder(path::relative(real, root));
    return isOwn ? real : path;
}

} // namespace mohs
