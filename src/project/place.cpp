#include "project/place.h"

#include "platform/path.h"

#include <algorithm>

namespace mohs
{

namespace
{

void indexFiles(const RojoBuilder& builder, StringMap<const PlaceNode*>& byFile)
{
    for (const PlaceNode& instance : builder.instances)
        if (!instance.file.empty())
            byFile.try_emplace(instance.file, &instance);
}

} // namespace

bool isRojoProject(std::string_view name)
{
    return name.ends_with(".project.json") || name.ends_with(".project.jsonc");
}

Place::Place(FileTree& files, const std::string& root)
    : files(files)
    , root(root)
    , builder(files, root)
    , folderBuilder(files, root)
{
}

Result<std::unique_ptr<Place>> Place::make(
    FileTree& files, const std::string& root, const std::string& projectFile, const Strings& specs
)
{
    Strings candidates;
    if (!projectFile.empty())
        candidates.push_back(projectFile);
    else if (const FileTree::Listing& listing = files.list(root))
        for (const FolderEntry& entry : *listing)
            if (entry.kind == FileKind::File && isRojoProject(entry.name))
                candidates.push_back(path::child(root, entry.name));

    std::unique_ptr<Place> best;
    std::tuple<size_t, bool, bool> bestRank;
    for (const std::string& candidate : candidates)
    {
        auto place = std::make_unique<Place>(files, root);
        MOHS_CHECK(place->buildProject(candidate));
        std::tuple rank(
            place->countMapped(specs), place->top == place->dataModel, path::name(candidate).starts_with("default.")
        );
        if (!best || rank > bestRank)
        {
            best = std::move(place);
            bestRank = rank;
        }
    }
    if (best)
        return best;

    best = std::make_unique<Place>(files, root);
    MOHS_TRY(PlaceNode * folders, best->builder.buildFolder(root));
    MOHS_CHECK(best->mountModel(*folders));
    indexFiles(best->builder, best->byFile);
    return best;
}

Result<> Place::buildProject(const std::string& file)
{
    MOHS_TRY(PlaceNode * built, builder.buildProject(file));
    PlaceNode& instance = built ? *built : builder.make("Project", "Folder");
    top = &instance;
    dataModel = &instance;
    if (instance.className != "DataModel")
        MOHS_CHECK(mountModel(instance));
    indexFiles(builder, byFile);
    return {};
}

/// A library is put where Wally would install it: in ReplicatedStorage.Packages, beside what it depends on.
Result<> Place::mountModel(PlaceNode& model)
{
    PlaceNode& game = builder.make("Game", "DataModel");
    PlaceNode& storage = builder.make("ReplicatedStorage", "ReplicatedStorage");
    RojoBuilder::adopt(game, storage);
    dataModel = &game;

    for (std::string name : {"Packages", "DevPackages", "ServerPackages"})
    {
        PlaceNode* packages = name == "Packages" ? &builder.make(name, "Folder") : nullptr;
        if (files.kindOf(path::child(root, name)) == FileKind::Folder)
        {
            MOHS_TRY(packages, builder.buildFolder(path::child(root, name)));
        }
        if (packages)
            RojoBuilder::adopt(storage, *packages);
        if (name == "Packages")
            RojoBuilder::adopt(*packages, model);
    }
    return {};
}

size_t Place::countMapped(const Strings& specs) const
{
    return static_cast<size_t>(
        std::ranges::count_if(specs, [&](const std::string& spec) { return byFile.contains(spec); })
    );
}

Strings Place::mappedFiles() const
{
    Strings mapped;
    for (const auto& [file, instance] : byFile)
        mapped.push_back(file);
    return mapped;
}

void Place::buildFolders()
{
    // What it had built before any error is still of use.
    std::ignore = folderBuilder.buildFolder(root);
    indexFiles(folderBuilder, byUnmappedFile);
}

const PlaceNode* Place::instanceOf(std::string_view file)
{
    if (auto mapped = byFile.find(file); mapped != byFile.end())
        return mapped->second;
    if (top)
        std::call_once(foldersBuilt, &Place::buildFolders, this);
    auto unmapped = byUnmappedFile.find(file);
    return unmapped == byUnmappedFile.end() ? nullptr : unmapped->second;
}

const PlaceNode& Place::standIn(const PlaceNode& parent, std::string_view name, std::string_view className)
{
    std::scoped_lock lock(standInsMutex);
    auto [entry, isNew] = standIns.try_emplace({&parent, std::string(name)});
    if (isNew)
        entry->second = {std::string(name), std::string(className), &parent};
    return entry->second;
}

} // namespace mohs
