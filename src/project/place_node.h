#pragma once

#include "platform/json.h"

namespace mohs
{

/// What an instance's file holds.
enum class NodeContent : uint8_t
{
    None,
    Luau,
    Json,
    Toml,
    Yaml,
    Text,
    /// A model or place, of which this is only a stub. See `PlaceNode::opened`.
    Model,
    /// The source of a script within one. Its `file` is a path below the model's.
    SavedScript,
};

class ModelFile;
struct SavedTable;

/// One object of a place or model, as Rojo would build it.
struct PlaceNode
{
    std::string name;
    std::string className;
    const PlaceNode* parent = nullptr;
    /// Sorted by name, but for a model's, which are in its order.
    std::vector<const PlaceNode*> children;

    NodeContent content = NodeContent::None;
    /// Absolute.
    std::string file;
    /// The path that the project gives it, when nothing is there.
    std::string missingPath;
    /// As a project or meta file declares them.
    Json attributes;
    Json properties;
    /// What Rojo's references call it.
    std::string id;

    /// The file that it is in, or is a stub of.
    ModelFile* model = nullptr;
    /// The stub that opens to it.
    const PlaceNode* stub = nullptr;
    /// Where a file of Roblox's has its properties.
    const SavedTable* table = nullptr;
    uint32_t row = 0;
    /// Empty while `children` is sorted itself.
    std::vector<const PlaceNode*> sortedChildren;

    /// For a stub, the instance in its file, which is read now if it has not been. Any other node is its own, and so
    /// is the stub of a damaged file.
    [[nodiscard]] const PlaceNode& opened() const;
    /// The reverse, which needs no file.
    [[nodiscard]] const PlaceNode& unopened() const { return stub ? *stub : *this; }
    /// To be called once `children` is complete, if it may not be sorted.
    void keepChildOrder();

    /// The first of that name, which may be a stub.
    [[nodiscard]] const PlaceNode* find(std::string_view childName) const;
    [[nodiscard]] const PlaceNode* findAncestor(std::string_view ancestorName) const;
    [[nodiscard]] bool isWithin(const PlaceNode& other) const;
    [[nodiscard]] bool isModule() const { return className == "ModuleScript" && !file.empty(); }

    /// The names from below the DataModel down to this one.
    [[nodiscard]] Strings names() const;
    [[nodiscard]] std::string fullName() const;
};

/// The `Value` of a StringValue that a text file becomes.
std::string readTextValue(const PlaceNode& instance);

/// The Luau source of a module, which for a data file returns the data.
Result<std::string> readModuleSource(const std::string& file, NodeContent content);
Result<std::string> readScriptSource(const PlaceNode& script);

} // namespace mohs
