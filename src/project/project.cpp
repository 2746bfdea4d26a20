#include "project/project.h"

#include "platform/json.h"
#include "platform/path.h"
#include "platform/system.h"
#include "project/dotenv.h"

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
    return project;
}

Layout Project::detectLayout()
{
    if (tree.isFile(absolute("tessera.config.ts")))
        return Layout::Hexagon;
    if (!tree.isFile(absolute("package.json")))
        return Layout::Standard;

    Json package = readTextFile(absolute("package.json")).and_then(parseJson).value_or(Json());
    for (const char* list : {"dependencies", "devDependencies"})
        if (!package[list]["@hautajoki/hexagon"].isNull())
            return Layout::Hexagon;
    return Layout::Standard;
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
        if (!getEnvironment(name))
            setEnvironment(name, value);
    return {};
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
