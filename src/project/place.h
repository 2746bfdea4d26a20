#pragma once

#include "project/models/rojo_ids.h"
#include "project/rojo.h"

#include <map>
#include <mutex>

namespace mohs
{

/// The tree that `script` and `game` navigate. It does not change once made, so any thread may use it.
class Place
{
public:
    /// From `projectFile` if given, else from the root's Rojo project that maps the most of `specs`, or from one of
    /// `subprojects` if only those map any, else from `placeFile` if given, else from the folders. All paths are
    /// absolute.
    static Result<std::unique_ptr<Place>> make(
        FileTree& files,
        const std::string& root,
        const std::string& projectFile,
        const Strings& specs,
        const Strings& subprojects,
        const std::string& placeFile = ""
    );
    /// From the one that maps the most of `specs`. Null if none maps any.
    static std::unique_ptr<Place> fromSubprojects(
        FileTree& files, const std::string& root, const Strings& specs, const Strings& subprojects
    );

    Place(FileTree& files, const std::string& root);

    [[nodiscard]] const PlaceNode& game() const { return *dataModel; }
    /// Whether it comes from a Rojo project or a place file, and not from the folders.
    [[nodiscard]] bool hasProject() const { return top != nullptr; }
    /// Whether its rules may make an instance of a file with any name.
    [[nodiscard]] bool hasSyncRules() const { return builder.hasSyncRules; }
    /// The files that its instances are made from, in no order.
    [[nodiscard]] Strings mappedFiles() const;

    /// The instance that a file becomes. A file that the project leaves out has one in a tree of the folders.
    const PlaceNode* instanceOf(std::string_view file);
    /// Null when the project gives no instance that id.
    const PlaceNode* findById(std::string_view id) { return ids.find(game(), id); }
    /// For what scripts take for granted and the project lacks, such as a service. `parent` does not list it.
    const PlaceNode& standIn(const PlaceNode& parent, std::string_view name, std::string_view className);

    /// The Rojo project that it comes from, or empty.
    std::string projectFile;
    /// The others that were considered and map a spec.
    Strings rivals;

private:
    class Choice;

    Result<> buildProject(const std::string& file);
    Result<> mountModel(PlaceNode& model);
    Result<PlaceNode*> buildPackages(std::string_view name);
    void buildFolders();
    const PlaceNode* findMapped(std::string_view file);
    const PlaceNode* findSavedScript(std::string_view file);
    [[nodiscard]] size_t countMapped(const Strings& files) const;

    FileTree& files;
    std::string root;
    RojoBuilder builder;
    const PlaceNode* dataModel = nullptr;
    /// The project's own top, which for a model is not the DataModel. Null without a project.
    const PlaceNode* top = nullptr;
    StringMap<const PlaceNode*> byFile;
    RojoIds ids;

    std::once_flag foldersBuilt;
    RojoBuilder folderBuilder;
    StringMap<const PlaceNode*> byUnmappedFile;

    std::mutex standInsMutex;
    std::map<std::pair<const PlaceNode*, std::string>, PlaceNode> standIns;
};

bool isRojoProject(std::string_view name);

} // namespace mohs
