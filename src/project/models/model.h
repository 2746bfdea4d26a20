#pragma once

#include "project/place_node.h"

#include <deque>
#include <memory>
#include <mutex>

// What Roblox's model and place files hold, in the files' own terms. `roblox/saved_properties.h` gives it meaning.
namespace mohs
{

// A file past one of these, or past `kMaxFileBytes`, is refused.
constexpr size_t kMaxModelInstances = 2'000'000;
constexpr size_t kMaxModelDepth = 1000;
constexpr size_t kMaxExpandedModelBytes = size_t{1} << 30;
constexpr size_t kMaxModelTags = 32'000'000;

enum class SavedType : uint8_t
{
    /// The file gives this instance none.
    Absent,
    /// Of a type that Mohs does not read.
    Unknown,
    Bool,
    Number,
    /// Text, bytes, or the address of an asset.
    String,
    Reference,
    /// In an attribute, its text is the enum's name.
    EnumItem,
    Axes,
    BrickColor,
    CFrame,
    Color3,
    ColorSequence,
    Faces,
    Font,
    NumberRange,
    NumberSequence,
    PhysicalProperties,
    Ray,
    Rect,
    Region3int16,
    SecurityCapabilities,
    UDim,
    UDim2,
    Vector2,
    Vector2int16,
    Vector3,
    Vector3int16,
};

struct SavedValue
{
    SavedType type = SavedType::Absent;
    /// In the order of the type's constructor.
    std::vector<double> numbers;
    /// It lasts as long as the model.
    std::string_view text;
    /// Null for a reference to nothing, or to what is not in the file.
    const PlaceNode* target = nullptr;
};

/// These are copied or parsed for each instance, so a small file could take any memory or time by sharing one.
constexpr bool mayBeShared(std::string_view property)
{
    return property != "Name" && property != "AttributesSerialize";
}

/// One property of all the instances of a table.
class SavedColumn
{
public:
    virtual ~SavedColumn() = default;

    [[nodiscard]] virtual SavedValue at(size_t row) const = 0;
};

/// The instances of one class. Each is a row.
struct SavedTable
{
    std::string_view className;
    size_t rows = 0;
    /// By the name that the file gives the property.
    std::unordered_map<std::string_view, std::unique_ptr<SavedColumn>> columns;

    /// What a higher layer has worked out from it, once for all workers.
    mutable std::shared_ptr<void> meaning;
    mutable std::once_flag meaningMade;

    [[nodiscard]] SavedValue at(std::string_view property, size_t row) const;
};

struct Model
{
    /// Has no parent yet.
    Result<PlaceNode*> add(std::string_view className);
    /// As the last row of `table`.
    Result<PlaceNode*> add(SavedTable& table);
    /// As the last child. A null `parent` makes it a root.
    void attach(PlaceNode& child, PlaceNode* parent);
    std::string& keep(std::string bytes) { return kept.emplace_back(std::move(bytes)); }

    std::vector<PlaceNode*> roots;
    std::deque<PlaceNode> instances;
    std::deque<SavedTable> tables;

private:
    std::deque<std::string> kept;
};

/// A `.rbxm`, `.rbxmx`, `.rbxl` or `.rbxlx`, whichever its first bytes show. Errors give only the cause.
Result<std::unique_ptr<Model>> parseModel(std::string bytes);
/// Rojo's `.model.json`.
Result<std::unique_ptr<Model>> parseJsonModel(std::string text);

} // namespace mohs
