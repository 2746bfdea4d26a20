#include "project/project.h"

#include "platform/json.h"
#include "platform/path.h"
#include "platform/secrets.h"
#include "platform/system.h"
#include "project/dotenv.h"
#include "project/root.h"
#include "project/toml_table.h"

namespace mohs
{

Project::Project(std::string root)
    : root(std::move(root))
    , aliases(tree, this->root)
{
}

Result<std::unique_ptr<Project>> Project::open(
    const std::string& folder,
    const std::optional<std::string>& configPath,
    std::function<void(const std::string&)> onList
)
{
    std::string file = configPath ? path::resolve(folder, *configPath) : "";
    auto project = std::make_unique<Project>(configPath ? std::string(path::parent(file)) : folder);
    project->tree.onList = std::move(onList);
    std::ignore = project->tree.list(project->root);
    for (const char* name : {"mohs.toml", "lest.toml"})
        if (file.empty() && project->tree.kindOf(project->absolute(name)) != FileKind::Missing)
            file = project->absolute(name);

    if (!file.empty())
    {
        std::string name = path::relative(file, folder);
        Result<std::string> text = readTextFile(file);
        if (!text)
            return fail("cannot read {}: {}", name, text.error().message);
        MOHS_TRY(project->config, parseConfig(*text, name));
        project->configFile = file;
    }
    project->layout = project->config.layout ? *project->config.layout : project->detectLayout();
    project->globals = project->config.world.globals ? *project->config.world.globals : project->detectGlobals();
    return project;
}

Result<std::unique_ptr<Project>> Project::find(
    const std::string& folder,
    const std::optional<std::string>& configPath,
    std::function<void(const std::string&)> onList
)
{
    return open(configPath ? folder : findRoot(folder), configPath, std::move(onList));
}

bool Project::dependsOn(std::string_view package)
{
    if (!tree.isFile(absolute("package.json")))
        return false;
    if (!manifest)
        manifest = readTextFile(absolute("package.json")).and_then(parseJson).value_or(Json());
    return !(*manifest)["dependencies"][package].isNull() || !(*manifest)["devDependencies"][package].isNull();
}

Layout Project::detectLayout()
{
    bool isHexagon = tree.isFile(absolute("tessera.config.ts")) || dependsOn("@hautajoki/hexagon");
    return isHexagon ? Layout::Hexagon : Layout::Standard;
}

Globals Project::detectGlobals()
{
    const FileTree::Listing& listing = tree.list(root);
    if (!listing || followsLest() || tree.isFile(absolute("lest.toml")))
        return Globals::Plain;
    auto isRobloxFile = [](const FolderEntry& entry)
    { return isRojoProject(entry.name) || entry.name == "wally.toml" || entry.name == "rotriever.toml"; };
    bool isRoblox = !config.place.rojo.empty() || config.place.hasSavedFile() ||
                    std::ranges::any_of(*listing, isRobloxFile) || dependsOn("roblox-ts") || isPesdeForRoblox();
    return isRoblox ? Globals::Roblox : Globals::Plain;
}

bool Project::isPesdeForRoblox()
{
    if (!tree.isFile(absolute("pesde.toml")))
        return false;
    Json pesde = readTextFile(absolute("pesde.toml")).and_then(parseTomlData).value_or(Json());
    return pesde["target"]["environment"].text().starts_with("roblox");
}

Strings Project::allAbsolute(const Strings& paths) const
{
    Strings all;
    for (const std::string& each : paths)
        all.push_back(path::child(root, each));
    return all;
}

Result<> Project::mapPlace(const std::string& projectFile, const Strings& specs, const Strings& subprojects)
{
    rojoFile = projectFile;
    MOHS_TRY(place, Place::make(tree, root, projectFile, allAbsolute(specs), allAbsolute(subprojects), placeFile));
    return {};
}

void Project::adoptSubproject(const Strings& specs, const Strings& subprojects)
{
    if (config.world.globals || tree.isFile(absolute("lest.toml")) || followsLest())
        return;
    place = Place::fromSubprojects(tree, root, allAbsolute(specs), allAbsolute(subprojects));
    if (place)
        globals = Globals::Roblox;
}

Result<Place*> Project::placeForServers()
{
    std::scoped_lock lock(serversPlaceMutex);
    if (!place && !serversPlace)
    {
        MOHS_TRY(serversPlace, Place::make(tree, root, "", {}, {}, placeFile));
    }
    return place ? place.get() : serversPlace.get();
}

Result<> Project::loadDotEnv()
{
    if (!tree.isFile(absolute(".env")))
        return {};
    Result<std::string> text = readTextFile(absolute(".env"));
    if (!text)
        return fail("cannot read .env: {}", text.error().message);
    Result<Variables> variables = parseDotEnv(*text, getEnvironment);
    if (!variables)
        return fail(".env:{}", variables.error().message);

    for (const auto& [name, value] : *variables)
        if (!offerKey(name, value) && !getEnvironment(name))
            dotEnv.try_emplace(name, value);
    std::erase_if(dotEnv, [](const auto& variable) { return holdsKey(variable.second); });
    return {};
}

std::optional<std::string> Project::variable(const std::string& name) const
{
    auto known = dotEnv.find(name);
    return known == dotEnv.end() ? getEnvironment(name) : known->second;
}

Strings Project::childEnvironment() const
{
    Strings variables;
    for (const auto& [name, value] : dotEnv)
        variables.push_back(format("{}={}", name, value));
    return variables;
}

bool Project::isContinuousIntegration() const
{
    std::string value = asciiLower(variable("CI").value_or(""));
    return !value.empty() && value != "0" && value != "false";
}

Result<std::string> Project::statePath(std::string_view name) const
{
    std::string ignore = absolute(".mohs/.gitignore");
    if (inspectFile(ignore).kind == FileKind::Missing)
        if (Result<> written = writeFileAtomically(ignore, "*\n"); !written)
            return fail("cannot write in .mohs: {}", written.error().message);
    return path::resolve(absolute(".mohs"), name);
}

std::string Project::absolute(std::string_view path) const
{
    return path::resolve(root, path);
}

std::string Project::relative(std::string_view path) const
{
    return path::relative(path, root);
}

bool Project::followsLest() const
{
    return path::name(configFile) == "lest.toml";
}

} // namespace mohs
