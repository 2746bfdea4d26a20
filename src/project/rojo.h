#pragma once

#include "project/file_tree.h"
#include "project/glob.h"
#include "project/place_node.h"

#include <deque>
#include <memory>

namespace mohs
{

/// Builds instances from project files and folders by Rojo's rules, and owns them. Unlike Rojo, it accepts a `$path`
/// that does not exist, as in a fresh clone.
class RojoBuilder
{
public:
    /// Messages give paths relative to `root`.
    RojoBuilder(FileTree& files, std::string root);

    Result<PlaceNode*> buildProject(const std::string& file);
    /// The folder's entries, whatever project file it holds. Hidden ones but pesde's, and npm's own packages, are left
    /// out.
    Result<PlaceNode*> buildFolder(const std::string& folder);
    /// A stub for a `.rbxl` or `.rbxlx`.
    PlaceNode& buildPlace(const std::string& file);

    PlaceNode& make(std::string name, std::string className);
    static void adopt(PlaceNode& parent, PlaceNode& child);

    std::deque<PlaceNode> instances;
    std::vector<std::shared_ptr<ModelFile>> models;
    bool hasSyncRules = false;

private:
    struct SyncRule
    {
        Glob pattern;
        std::optional<Glob> exclude;
        std::string use;
        std::string suffix;
    };

    /// What the enclosing projects say about the files beneath them.
    struct Context
    {
        struct Ignore
        {
            std::string base;
            Glob glob;
            bool isNegated;
        };

        std::vector<Ignore> ignores;
        std::vector<SyncRule> syncRules;
        std::string projectFolder;
        bool hasLegacyScripts = true;
        bool isBareFolder = false;
        int depth = 0;

        [[nodiscard]] bool isIgnored(const std::string& path) const;
    };

    Result<Json> readJson(const std::string& file) const;
    Result<PlaceNode*> project(const std::string& file, Context context);
    Result<> readRules(const Json& project, const std::string& file, Context& context);
    Result<PlaceNode*> node(
        const Json& description, const std::string& name, std::string_view parentClass, const Context& context
    );
    Result<PlaceNode*> entry(const std::string& path, FileKind kind, const Context& context);
    Result<PlaceNode*> linkedFolder(const std::string& link, const Context& context);
    Result<PlaceNode*> folder(const std::string& path, Context context);
    Result<PlaceNode*> file(const std::string& path, const Context& context);
    Result<PlaceNode*> fileAs(const std::string& path, std::string name, std::string_view use, const Context& context);
    Result<> applyMeta(PlaceNode& instance, std::string_view folder, const std::string& stem, bool maySetClass);

    FileTree& files;
    std::string root;
};

/// Whether Rojo's default rules make an instance of a file with this name.
bool becomesAnInstance(std::string_view name);

} // namespace mohs
