#include "project/place.h"

#include "platform/path.h"
#include "project/discovery.h"
#include "project/models/model_file.h"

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

/// As `test.project.json`, `unit-tests.project.json` and `tests/default.project.json` are, and `latest` is not.
bool isNamedForTests(std::string_view file)
{
    std::string words = asciiLower(file);
    std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    return std::ranges::any_of(
        split(words, ' '),
        [](std::string_view word)
        { return word.starts_with("test") || word == "spec" || word == "specs" || word == "jest"; }
    );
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

/// The best of the Rojo projects that it has been shown.
class Place::Choice
{
public:
    Choice(FileTree& files, const std::string& root, const Strings& specs)
        : files(files)
        , root(root)
        , specs(specs)
    {
    }

    Result<> consider(const std::string& file)
    {
        auto place = std::make_unique<Place>(files, root);
        MOHS_CHECK(place->buildProject(file));
        size_t mapped = place->countMapped(specs);
        if (mapped > 0)
            mappers.push_back(file);
        std::tuple rank(
            mapped,
            place->top == place->dataModel,
            isNamedForTests(path::relative(file, root)),
            path::name(file).starts_with("default.")
        );
        if (!best || rank > bestRank)
        {
            best = std::move(place);
            bestRank = rank;
        }
        return {};
    }

    [[nodiscard]] bool hasAny() const { return best != nullptr; }
    [[nodiscard]] bool mapsAny() const { return !mappers.empty(); }

    /// Null if there was none.
    std::unique_ptr<Place> take()
    {
        if (best)
        {
            std::erase(mappers, best->projectFile);
            best->rivals = std::move(mappers);
        }
        return std::move(best);
    }

private:
    FileTree& files;
    const std::string& root;
    const Strings& specs;
    Strings mappers;
    std::unique_ptr<Place> best;
    std::tuple<size_t, bool, bool, bool> bestRank;
};

Result<std::unique_ptr<Place>> Place::make(
    FileTree& files,
    const std::string& root,
    const std::string& projectFile,
    const Strings& specs,
    const Strings& subprojects,
    const std::string& placeFile
)
{
    Choice choice(files, root, specs);
    if (!projectFile.empty())
    {
        MOHS_CHECK(choice.consider(projectFile));
        return choice.take();
    }

    if (const FileTree::Listing& listing = files.list(root))
        for (const FolderEntry& entry : *listing)
            if (entry.kind == FileKind::File && isRojoProject(entry.name))
                MOHS_CHECK(choice.consider(path::child(root, entry.name)));

    // Beside a project in the root, one in a subfolder is most often a part of it, unless it is named for tests.
    Strings others = choice.mapsAny() ? Strings() : subprojects;
    if (choice.hasAny())
        std::erase_if(others, [&](const std::string& file) { return !isNamedForTests(path::relative(file, root)); });
    std::unique_ptr<Place> place = fromSubprojects(files, root, specs, others);
    if (!place)
        place = choice.take();
    if (place)
        return place;

    place = std::make_unique<Place>(files, root);
    if (placeFile.empty())
    {
        MOHS_TRY(PlaceNode * folders, place->builder.buildFolder(root));
        MOHS_CHECK(place->mountModel(*folders));
    }
    else
    {
        // Watch mode watches the folders that were listed.
        std::ignore = files.list(std::string(path::parent(placeFile)));
        place->dataModel = &place->builder.buildPlace(placeFile);
        place->top = place->dataModel;
    }
    indexFiles(place->builder, place->byFile);
    return place;
}

std::unique_ptr<Place> Place::fromSubprojects(
    FileTree& files, const std::string& root, const Strings& specs, const Strings& subprojects
)
{
    Choice choice(files, root, specs);
    // One that is broken may be a fixture, and is nobody's choice.
    for (const std::string& file : subprojects)
        std::ignore = choice.consider(file);
    return choice.mapsAny() ? choice.take() : nullptr;
}

Result<> Place::buildProject(const std::string& file)
{
    MOHS_TRY(PlaceNode * built, builder.buildProject(file));
    PlaceNode& instance = built ? *built : builder.make("Project", "Folder");
    projectFile = file;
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

    MOHS_TRY(PlaceNode * installed, buildPackages("Packages"));
    PlaceNode& packages = installed ? *installed : builder.make("Packages", "Folder");
    RojoBuilder::adopt(storage, packages);
    RojoBuilder::adopt(packages, model);

    // pesde's folders stand beside the library itself. A tree of the folders has them already.
    for (std::string_view name : {"DevPackages", "ServerPackages", "roblox_packages", "roblox_server_packages"})
    {
        bool isPesdes = name.starts_with("roblox_");
        if (isPesdes && !hasProject())
            continue;
        MOHS_TRY(PlaceNode * more, buildPackages(name));
        if (more)
            RojoBuilder::adopt(isPesdes ? packages : storage, *more);
    }
    return {};
}

/// The folder of that name beside the project file, or else in the root. Null if there is none.
Result<PlaceNode*> Place::buildPackages(std::string_view name)
{
    for (std::string_view folder : {hasProject() ? path::parent(projectFile) : root, std::string_view(root)})
        if (std::string packages = path::child(folder, name); files.kindOf(packages) == FileKind::Folder)
            return builder.buildFolder(packages);
    return nullptr;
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
    const PlaceNode* instance = findMapped(file);
    return instance || isLuauFile(file) ? instance : findSavedScript(file);
}

const PlaceNode* Place::findSavedScript(std::string_view file)
{
    for (size_t slash = file.find('/', 1); slash != std::string_view::npos; slash = file.find('/', slash + 1))
        if (const PlaceNode* holder = findMapped(file.substr(0, slash)); holder && holder->model)
            return holder->model->findScript(file);
    return nullptr;
}

const PlaceNode* Place::findMapped(std::string_view file)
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
