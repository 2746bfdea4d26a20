#include "project/rojo.h"

#include "platform/path.h"
#include "project/discovery.h"
#include "project/models/model_file.h"
#include "project/package_tools.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

/// Links and projects can lead back to themselves.
constexpr int kMaxDepth = 100;

/// File name endings, most particular first, with the sync rule that each stands for.
constexpr std::array<std::pair<std::string_view, std::string_view>, 23> kEndings = {{
    {".server.luau", "serverScript"},
    {".server.lua", "serverScript"},
    {".client.luau", "clientScript"},
    {".client.lua", "clientScript"},
    {".plugin.luau", "pluginScript"},
    {".plugin.lua", "pluginScript"},
    {".luau", "moduleScript"},
    {".lua", "moduleScript"},
    {".project.json", "project"},
    {".project.jsonc", "project"},
    {".model.json", "jsonModel"},
    {".model.jsonc", "jsonModel"},
    {".meta.json", "ignore"},
    {".meta.jsonc", "ignore"},
    {".json", "json"},
    {".jsonc", "json"},
    {".toml", "toml"},
    {".yaml", "yaml"},
    {".yml", "yaml"},
    {".csv", "csv"},
    {".txt", "text"},
    {".rbxmx", "rbxmx"},
    {".rbxm", "rbxm"},
}};

constexpr std::array<std::string_view, 9> kInitFiles = {
    "init.luau",
    "init.lua",
    "init.server.luau",
    "init.server.lua",
    "init.client.luau",
    "init.client.lua",
    "init.plugin.luau",
    "init.plugin.lua",
    "init.csv",
};

std::string_view useOf(std::string_view name, std::string_view& ending)
{
    const auto* known = std::ranges::find_if(kEndings, [&](const auto& pair) { return name.ends_with(pair.first); });
    ending = known == kEndings.end() ? "" : known->first;
    return known == kEndings.end() ? "ignore" : known->second;
}

std::pair<std::string_view, NodeContent> classFor(std::string_view use, bool hasLegacyScripts)
{
    if (use == "legacyClientScript" || (use == "clientScript" && hasLegacyScripts))
        return {"LocalScript", NodeContent::Luau};
    if (use.ends_with("Script"))
        return {use == "moduleScript" ? "ModuleScript" : "Script", NodeContent::Luau};
    if (use == "json")
        return {"ModuleScript", NodeContent::Json};
    if (use == "toml" || use == "yaml")
        return {"ModuleScript", use == "toml" ? NodeContent::Toml : NodeContent::Yaml};
    if (use == "text")
        return {"StringValue", NodeContent::Text};
    if (use == "csv")
        return {"LocalizationTable", NodeContent::None};
    // Only the file tells a model's class.
    if (use == "jsonModel" || use.starts_with("rbxm"))
        return {"Folder", NodeContent::Model};
    return {"", NodeContent::None};
}

/// Rojo infers the class of a service, and of the few objects that come with one.
bool isClassOfItsName(std::string_view name, std::string_view parentClass)
{
    return parentClass == "DataModel" || (parentClass == "Workspace" && name == "Terrain") ||
           (parentClass == "StarterPlayer" && (name == "StarterPlayerScripts" || name == "StarterCharacterScripts"));
}

/// Of npm's packages, only the scoped ones and roblox-ts's runtime hold Luau.
bool isLeftOutOfBareFolder(FileTree& files, std::string_view folder, std::string_view name)
{
    if (path::name(folder) == "node_modules")
        return name == "@types" || (!name.starts_with('@') && name != "roblox-ts");
    if (name == ".pesde")
        return !folder.ends_with("_packages");
    return name.starts_with('.') || isCargoOutput(files, folder, name) ||
           (folder.ends_with("node_modules/roblox-ts") && name != "include");
}

void sortChildren(PlaceNode& instance)
{
    std::ranges::stable_sort(instance.children, {}, &PlaceNode::name);
}

} // namespace

bool becomesAnInstance(std::string_view name)
{
    std::string_view ending;
    return useOf(name, ending) != "ignore";
}

bool RojoBuilder::Context::isIgnored(const std::string& path) const
{
    bool ignored = false;
    for (const Ignore& ignore : ignores)
        if (path::isWithin(path, ignore.base) && ignore.glob.matches(path::relative(path, ignore.base)))
            ignored = !ignore.isNegated;
    return ignored;
}

RojoBuilder::RojoBuilder(FileTree& files, std::string root)
    : files(files)
    , root(std::move(root))
{
}

PlaceNode& RojoBuilder::make(std::string name, std::string className)
{
    return instances.emplace_back(PlaceNode{std::move(name), std::move(className)});
}

void RojoBuilder::adopt(PlaceNode& parent, PlaceNode& child)
{
    child.parent = &parent;
    parent.children.insert(std::ranges::upper_bound(parent.children, child.name, {}, &PlaceNode::name), &child);
}

Result<Json> RojoBuilder::readJson(const std::string& file) const
{
    Result<Json> json = readTextFile(file).and_then(parseRelaxedJson);
    if (!json)
        return fail("{}: {}", path::relative(file, root), json.error().message);
    return json;
}

Result<PlaceNode*> RojoBuilder::buildProject(const std::string& file)
{
    return project(file, {});
}

Result<PlaceNode*> RojoBuilder::buildFolder(const std::string& path)
{
    return folder(path, {.isBareFolder = true});
}

PlaceNode& RojoBuilder::buildPlace(const std::string& file)
{
    PlaceNode& game = make("Game", "DataModel");
    game.file = file;
    models.push_back(std::make_shared<ModelFile>(game, ModelFile::Kind::Place, path::relative(file, root)));

    // Every VM has the global `workspace`, which is no reason to read the file.
    PlaceNode& workspace = make("Workspace", "Workspace");
    workspace.content = NodeContent::Model;
    workspace.model = game.model;
    adopt(game, workspace);
    return game;
}

Result<> RojoBuilder::readRules(const Json& project, const std::string& file, Context& context)
{
    auto glob = [&](const std::string& pattern) -> Result<Glob>
    {
        Result<Glob> parsed = Glob::parse(pattern, Glob::Stars::CrossSlashes);
        if (!parsed)
            return fail("{} has a bad glob \"{}\": {}", path::relative(file, root), pattern, parsed.error().message);
        return parsed;
    };

    for (const std::string& pattern : project["globIgnorePaths"].texts())
    {
        MOHS_TRY(Glob ignored, glob(pattern.substr(pattern.starts_with('!') ? 1 : 0)));
        context.ignores.push_back({context.projectFolder, std::move(ignored), pattern.starts_with('!')});
    }

    context.syncRules.clear();
    for (const Json& rule : project["syncRules"].items())
    {
        MOHS_TRY(Glob pattern, glob(rule["pattern"].text()));
        SyncRule& added =
            context.syncRules.emplace_back(SyncRule{std::move(pattern), {}, rule["use"].text(), rule["suffix"].text()});
        if (rule["exclude"].string())
        {
            MOHS_TRY(added.exclude, glob(rule["exclude"].text()));
        }
    }
    hasSyncRules |= !context.syncRules.empty();
    context.hasLegacyScripts = project["emitLegacyScripts"].isNull() || project["emitLegacyScripts"].isTrue();
    return {};
}

Result<PlaceNode*> RojoBuilder::project(const std::string& file, Context context)
{
    if (++context.depth > kMaxDepth)
        return fail("{} leads back to itself", path::relative(file, root));
    MOHS_TRY(Json json, readJson(file));
    if (!json["tree"].object())
        return fail("{} has no \"tree\", which a Rojo project needs", path::relative(file, root));

    context.projectFolder = path::parent(file);
    context.isBareFolder = false;
    MOHS_CHECK(readRules(json, file, context));

    std::string_view stem = path::name(file).substr(0, path::name(file).rfind(".project."));
    std::string name(stem == "default" ? path::name(context.projectFolder) : stem);
    return node(json["tree"], json["name"].optionalText().value_or(name), "", context);
}

Result<PlaceNode*> RojoBuilder::node(
    const Json& description, const std::string& name, std::string_view parentClass, const Context& context
)
{
    const Json& given = description["$path"];
    bool isOptional = given.object() != nullptr;
    PlaceNode* instance = nullptr;
    std::string path = given.isNull() ? ""
                                      : path::resolve(
                                            context.projectFolder,
                                            replaceAll((isOptional ? given["optional"] : given).text(), "\\", "/")
                                        );
    if (!path.empty())
    {
        MOHS_TRY(instance, entry(followWorkspaceLink(files, root, path), files.kindOf(path), context));
    }

    std::string className = description["$className"].text();
    if (className.empty() && isClassOfItsName(name, parentClass) && (!instance || instance->className == "Folder"))
        className = name;
    if (!instance && isOptional && className.empty())
        return nullptr;
    if (!instance)
        (instance = &make(name, "Folder"))->missingPath = path.empty() || isOptional ? "" : path::relative(path, root);

    instance->name = name;
    instance->id = description["$id"].optionalText().value_or(instance->id);
    if (!className.empty() && instance->className == "Folder")
        instance->className = className;
    for (auto [key, field] :
         {std::pair("$attributes", &PlaceNode::attributes), {"$properties", &PlaceNode::properties}})
        if (!description[key].isNull())
            instance->*field = description[key];

    for (const auto& [childName, childDescription] : description.members())
    {
        if (childName.starts_with('$'))
            continue;
        MOHS_TRY(PlaceNode * child, node(childDescription, childName, instance->className, context));
        if (child)
            adopt(*instance, *child);
    }
    return instance;
}

Result<PlaceNode*> RojoBuilder::entry(const std::string& path, FileKind kind, const Context& context)
{
    if (kind != FileKind::Folder)
        return kind == FileKind::File ? file(path, context) : nullptr;
    for (const char* name : {"default.project.json", "default.project.jsonc"})
        if (files.find(path, name))
            return project(path::child(path, name), context);
    return folder(path, context);
}

Result<PlaceNode*> RojoBuilder::linkedFolder(const std::string& link, const Context& context)
{
    std::string target = followWorkspaceLink(files, root, link);
    MOHS_TRY(PlaceNode * instance, entry(target, FileKind::Folder, context));
    // A project file gives its own name.
    if (instance && !files.find(target, "default.project.json") && !files.find(target, "default.project.jsonc"))
        instance->name = path::name(link);
    return instance;
}

Result<PlaceNode*> RojoBuilder::folder(const std::string& path, Context context)
{
    const FileTree::Listing& listing = files.list(path);
    if (!listing || ++context.depth > kMaxDepth)
        return fail(
            "cannot list {}: {}",
            path::relative(path, root),
            listing ? "links lead back to it" : listing.error().message
        );

    std::string name(path::name(path));
    PlaceNode* instance = nullptr;
    for (std::string_view init : kInitFiles)
    {
        if (std::string_view ending; !instance && files.find(path, init))
        {
            MOHS_TRY(instance, fileAs(path::child(path, init), name, useOf(init, ending), context));
        }
    }
    instance = instance ? instance : &make(name, "Folder");
    MOHS_CHECK(applyMeta(*instance, path, "init", instance->className == "Folder"));

    for (const FolderEntry& item : *listing)
    {
        std::string itemPath = path::child(path, item.name);
        bool isInit = item.kind == FileKind::File && std::ranges::find(kInitFiles, item.name) != kInitFiles.end();
        bool isLeftOut = context.isBareFolder &&
                         (isLeftOutOfBareFolder(files, path, item.name) || contains(item.name, ".project.json"));
        if (isInit || isLeftOut || context.isIgnored(itemPath))
            continue;
        bool mayBeWorkspace = item.isLink && item.kind == FileKind::Folder && !context.isBareFolder;
        MOHS_TRY(
            PlaceNode * child, mayBeWorkspace ? linkedFolder(itemPath, context) : entry(itemPath, item.kind, context)
        );
        if (child)
        {
            child->parent = instance;
            instance->children.push_back(child);
        }
    }
    sortChildren(*instance);
    return instance;
}

Result<PlaceNode*> RojoBuilder::file(const std::string& path, const Context& context)
{
    std::string_view name = path::name(path);
    std::string_view ending;
    std::string_view use = useOf(name, ending);
    for (const SyncRule& rule : context.syncRules)
    {
        std::string relative = path::relative(path, context.projectFolder);
        if (!rule.pattern.matches(relative) || (rule.exclude && rule.exclude->matches(relative)))
            continue;
        use = rule.use;
        ending = !rule.suffix.empty() && name.ends_with(rule.suffix)
                     ? rule.suffix
                     : name.substr(std::min(name.rfind('.'), name.size()));
        break;
    }

    std::string stem(name.substr(0, name.size() - ending.size()));
    MOHS_TRY(PlaceNode * instance, fileAs(path, stem, use, context));
    if (instance && use != "project")
        MOHS_CHECK(applyMeta(*instance, path::parent(path), stem, false));
    return instance;
}

Result<PlaceNode*> RojoBuilder::fileAs(
    const std::string& path, std::string name, std::string_view use, const Context& context
)
{
    if (use == "project")
        return project(path, context);

    auto [className, content] = classFor(use, context.hasLegacyScripts);
    if (className.empty())
        return nullptr;
    PlaceNode& instance = make(std::move(name), std::string(className));
    instance.content = content;
    instance.file = path;
    if (content == NodeContent::Model)
    {
        ModelFile::Kind kind = use == "jsonModel" ? ModelFile::Kind::JsonModel : ModelFile::Kind::Model;
        models.push_back(std::make_shared<ModelFile>(instance, kind, path::relative(path, root)));
    }
    return &instance;
}

Result<> RojoBuilder::applyMeta(PlaceNode& instance, std::string_view folder, const std::string& stem, bool maySetClass)
{
    for (const char* ending : {".meta.json", ".meta.jsonc"})
    {
        if (!files.find(folder, stem + ending))
            continue;
        MOHS_TRY(Json meta, readJson(path::child(folder, stem + ending)));
        instance.attributes = meta["attributes"];
        instance.properties = meta["properties"];
        instance.id = meta["id"].text();
        if (maySetClass && meta["className"].string())
            instance.className = meta["className"].text();
        break;
    }
    return {};
}

} // namespace mohs
