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
    /// A model or table that only the engine reads, so its class and children are unknown.
    Opaque,
};

/// One object of a place or model, as Rojo would build it.
struct PlaceNode
{
    std::string name;
    std::string className;
    const PlaceNode* parent = nullptr;
    /// Sorted by name.
    std::vector<const PlaceNode*> children;

    NodeContent content = NodeContent::None;
    /// Absolute.
    std::string file;
    /// The path that the project gives it, when nothing is there.
    std::string missingPath;
    /// As a project or meta file declares them.
    Json attributes;
    Json properties;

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

} // namespace mohs
