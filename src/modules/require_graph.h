#pragma once

#include "modules/module_cache.h"

#include <functional>
#include <unordered_set>

namespace mohs
{

/// Absolute paths of files, or of whole folders.
class PathSet
{
public:
    void insert(const std::string& path) { paths.insert(path); }
    [[nodiscard]] bool empty() const { return paths.empty(); }

    /// Whether the set has the file, or a folder above it.
    [[nodiscard]] bool touches(std::string_view file) const;

private:
    std::unordered_set<std::string, StringHash, std::equal_to<>> paths;
};

/// Paths that were made, changed or removed.
class ChangeSet : private PathSet
{
public:
    void add(const std::string& path);
    /// A snapshot or replay of this spec has changed, which concerns no other.
    void addStoredOf(const std::string& spec) { specsWithStored.insert(spec); }

    [[nodiscard]] bool empty() const { return PathSet::empty() && specsWithStored.empty(); }
    [[nodiscard]] bool touchesStoredOf(const std::string& spec) const { return specsWithStored.contains(spec); }
    using PathSet::touches;

    /// Whether a require of `target`, a path without its extension, may find something else now.
    [[nodiscard]] bool redirects(const std::string& target) const
    {
        return targets.contains(target) || touches(target);
    }

    /// Whether something has changed that `require` could load.
    [[nodiscard]] bool touchesModules() const { return hasModules; }

    /// A file has come or gone, or a text value has changed, which code that reads the tree of instances can see.
    bool altersTree = false;

    /// Files that may have changed without being listed, as generated ones that git ignores.
    std::function<bool(const std::string& file)> isUnseen;

private:
    std::unordered_set<std::string> targets;
    std::unordered_set<std::string> specsWithStored;
    bool hasModules = false;
};

/// Which modules require which, read from their syntax. Kept between runs, it reads again only what it is told to
/// forget.
class RequireGraph
{
public:
    RequireGraph(ModuleCache& modules, unsigned workers);

    /// Reads the modules that can be reached from `roots`.
    void cover(const std::vector<Module*>& roots);

    /// By module index: whether the changes could alter what loading it does. Where that is in doubt, they could.
    [[nodiscard]] std::vector<bool> affectedBy(const ChangeSet& changes);
    [[nodiscard]] std::vector<const Module*> coveredModules() const;

    /// Makes this and the module cache read the changed files again.
    void forget(const ChangeSet& changes);
    /// Files have come or gone, so any require may lead elsewhere.
    void forgetEdges() { nodes.clear(); }

private:
    struct Node
    {
        const Module* module = nullptr;
        /// Where the file really is, when a link leads to it.
        std::string realPath;
        std::vector<Module*> required;
        Strings targets;
        /// It computes what it requires.
        bool mayLoadAnything = false;
        /// It has a runtime's modules, and so the file system.
        bool mayReadAnything = false;
        /// It depends on which files there are. That takes another parse, so it is unset until some come or go.
        std::optional<bool> readsTree;
    };

    [[nodiscard]] Node read(Module& module) const;
    [[nodiscard]] bool findWhetherReadsTree(const Module& module) const;
    static bool isChanged(const Node& node, const ChangeSet& changes);

    ModuleCache& modules;
    unsigned workers;
    /// By module index.
    std::vector<Node> nodes;
};

} // namespace mohs
