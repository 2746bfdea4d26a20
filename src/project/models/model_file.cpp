#include "project/models/model_file.h"

#include "platform/files.h"
#include "project/discovery.h"

#include <algorithm>

namespace mohs
{

namespace
{

/// Each script's path repeats the names of all that it lies within.
constexpr size_t kMaxScriptPathBytes = size_t{64} << 20;

bool isScript(const PlaceNode& instance)
{
    return instance.className == "ModuleScript" || instance.className == "Script" ||
           instance.className == "LocalScript";
}

/// An instance's name as one part of a path, which leads nowhere else and is taken for no Luau file.
std::string pathPartOf(std::string_view name)
{
    if (name.empty())
        return "%";
    bool hidesDots = name == "." || name == ".." || isLuauFile(name);
    std::string part;
    for (char letter : name)
    {
        auto byte = static_cast<unsigned char>(letter);
        if (byte < ' ' || contains("/\\%#:", std::string_view(&letter, 1)) || (letter == '.' && hidesDots))
            part += format("%{:02X}", byte);
        else
            part += letter;
    }
    return part;
}

/// Those of `over` replace those of the same name.
void overlay(Json& members, const Json& over)
{
    for (const auto& [name, value] : over.members())
        members.set(name, value);
}

} // namespace

ModelFile::ModelFile(PlaceNode& stub, Kind kind, std::string name)
    : stub(stub)
    , kind(kind)
    , name(std::move(name))
{
    stub.content = NodeContent::Model;
    stub.model = this;
}

Result<const PlaceNode*> ModelFile::open(const PlaceNode& anyStub)
{
    std::call_once(loaded, [this] { outcome = load(); });
    if (!outcome)
        return fail("cannot read {}: {}", name, outcome.error().message);
    return &anyStub == &stub ? root : *std::ranges::find(root->children, &anyStub, &PlaceNode::stub);
}

const PlaceNode* ModelFile::findScript(std::string_view file)
{
    if (!open(stub))
        return nullptr;
    auto found = scripts.find(file);
    return found == scripts.end() ? nullptr : found->second;
}

std::span<const PlaceNode* const> ModelFile::jointsOf(const PlaceNode& part)
{
    std::call_once(jointsIndexed, &ModelFile::indexJoints, this);
    auto found = joints.find(&part);
    return found == joints.end() ? std::span<const PlaceNode* const>() : found->second;
}

void ModelFile::indexJoints()
{
    for (const PlaceNode& instance : model->instances)
        for (std::string_view end : {"Part0", "Part1", "Part0Internal", "Part1Internal"})
            if (const PlaceNode* part = instance.table ? instance.table->at(end, instance.row).target : nullptr)
                joints[part].push_back(&instance);
}

Result<> ModelFile::load()
{
    MOHS_TRY(
        model,
        kind == Kind::JsonModel ? readTextFile(stub.file).and_then(parseJsonModel)
                                : readFile(stub.file).and_then(parseModel)
    );
    MOHS_TRY(root, kind == Kind::Place ? makeDataModel() : takeRoot());
    for (PlaceNode& instance : model->instances)
        instance.model = this;
    takePlaceOfStub();
    return nameScripts();
}

Result<PlaceNode*> ModelFile::takeRoot()
{
    if (model->roots.size() != 1)
        return fail("it has {} at its top, and Rojo takes a model with one", counted(model->roots.size(), "instance"));
    return model->roots[0];
}

Result<PlaceNode*> ModelFile::makeDataModel()
{
    MOHS_TRY(PlaceNode * game, model->add("DataModel"));
    for (const PlaceNode* service : stub.children)
    {
        auto saved = std::ranges::find(model->roots, service->className, &PlaceNode::className);
        if (saved == model->roots.end())
        {
            MOHS_TRY(PlaceNode * added, model->add(service->className));
            added->name = service->name;
            saved = model->roots.insert(saved, added);
        }
        (*saved)->stub = service;
    }
    for (PlaceNode* child : model->roots)
        model->attach(*child, game);
    return game;
}

void ModelFile::takePlaceOfStub()
{
    root->stub = &stub;
    root->name = stub.name;
    root->parent = stub.parent;
    // As with a folder on disk, the project may make it a service or anything else.
    if (root->className == "Folder")
        root->className = stub.className;
    if (!stub.id.empty())
        root->id = stub.id;
    overlay(root->attributes, stub.attributes);
    overlay(root->properties, stub.properties);
    if (kind != Kind::Place)
        root->children.insert(root->children.end(), stub.children.begin(), stub.children.end());
    root->keepChildOrder();
}

/// A script's file is a path below the model's, as though that were a folder. Namesakes get `#2`, `#3` and so on.
Result<> ModelFile::nameScripts()
{
    StringMap<size_t> uses;
    size_t bytes = 0;
    for (PlaceNode& script : model->instances)
    {
        if (!isScript(script))
            continue;
        Strings parts;
        for (const PlaceNode* at = &script; at != root; at = at->parent)
            parts.push_back(pathPartOf(at->name));
        parts.push_back(stub.file);
        std::ranges::reverse(parts);

        script.content = NodeContent::SavedScript;
        script.file = join(parts, "/");
        bytes += script.file.size();
        if (bytes > kMaxScriptPathBytes)
            return fail("its scripts' full names exceed {} MB, which is Mohs's limit", kMaxScriptPathBytes >> 20);
        if (size_t use = ++uses[script.file]; use > 1)
            script.file += format("#{}", use);
        scripts.emplace(script.file, &script);
    }
    return {};
}

Result<std::string> readSavedSource(const PlaceNode& script)
{
    // Rojo takes a text as it is, or under the name of its type.
    if (const Json& declared = script.properties["Source"]; !declared.isNull())
    {
        const Json& text = declared.members().size() == 1 ? declared.members()[0].second : declared;
        if (!text.string())
            return fail("its Source is no text");
        return *text.string();
    }

    SavedValue source = script.table ? script.table->at("Source", script.row) : SavedValue();
    if (source.type != SavedType::String && source.type != SavedType::Absent)
        return fail("its Source is no text");
    if (source.text.empty() && script.table)
        if (std::string_view link = script.table->at("LinkedSource", script.row).text; !link.empty())
            return fail("its source is not in the file, but at {}", oneLine(link));
    return std::string(source.text);
}

} // namespace mohs
