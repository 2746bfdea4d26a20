#include "roblox/saved_properties.h"

#include "project/models/attributes.h"
#include "roblox/stored_value.h"
#include "roblox/types/font.h"

#include <algorithm>
#include <map>

namespace mohs
{

namespace
{

Type typeOf(SavedType saved)
{
    static constexpr auto kTypes = std::to_array<std::pair<SavedType, Type>>({
        {SavedType::Bool, Type::Bool},
        {SavedType::Number, Type::Double},
        {SavedType::String, Type::String},
        {SavedType::EnumItem, Type::EnumItem},
        {SavedType::Axes, Type::Axes},
        {SavedType::BrickColor, Type::BrickColor},
        {SavedType::CFrame, Type::CFrame},
        {SavedType::Color3, Type::Color3},
        {SavedType::ColorSequence, Type::ColorSequence},
        {SavedType::Faces, Type::Faces},
        {SavedType::Font, Type::Font},
        {SavedType::NumberRange, Type::NumberRange},
        {SavedType::NumberSequence, Type::NumberSequence},
        {SavedType::PhysicalProperties, Type::PhysicalProperties},
        {SavedType::Ray, Type::Ray},
        {SavedType::Rect, Type::Rect},
        {SavedType::Region3int16, Type::Region3int16},
        {SavedType::SecurityCapabilities, Type::SecurityCapabilities},
        {SavedType::UDim, Type::UDim},
        {SavedType::UDim2, Type::UDim2},
        {SavedType::Vector2, Type::Vector2},
        {SavedType::Vector2int16, Type::Vector2int16},
        {SavedType::Vector3, Type::Vector3},
        {SavedType::Vector3int16, Type::Vector3int16},
    });
    const auto* found = std::ranges::find(kTypes, saved, &std::pair<SavedType, Type>::first);
    return found == kTypes.end() ? Type::Unknown : found->second;
}

/// XML has a BrickColor as a plain number.
bool fits(SavedType saved, Type property)
{
    if (saved == SavedType::Number)
        return (property >= Type::Int32 && property <= Type::Double) || property == Type::BrickColor ||
               property == Type::EnumItem;
    return typeOf(saved) == property || (saved == SavedType::String && property == Type::Content);
}

std::optional<Value> valueFor(const Member& property, const SavedValue& saved)
{
    if (!fits(saved.type, property.type))
        return std::nullopt;
    return assembleValue(property.type, property.typeName, saved.numbers, saved.text);
}

/// The property that `view` shows, when the view has the value `part`.
std::optional<Value> wholeOf(const Slot& view, const std::optional<Value>& whole, const Value& part)
{
    if (view.view->write && (whole || view.whole->member->type == Type::Content))
        return view.view->write(whole.value_or(Value()), part);
    const auto* item = std::get_if<const EnumItem*>(&part);
    if (std::optional<Font> font = item && view.name() == "Font" ? Font::fromEnum(**item) : std::nullopt)
        return toDatum(*font);
    return std::nullopt;
}

SavedValue unreadable(SavedValue saved)
{
    if (saved.type != SavedType::Absent)
        saved.type = SavedType::Unknown;
    return saved;
}

/// The value that is paired with the saved number.
SavedValue translated(SavedValue saved, SavedType type, std::initializer_list<std::pair<double, double>> pairs)
{
    for (auto [from, to] : pairs)
        if (saved.numbers.size() == 1 && saved.numbers[0] == from)
            return {type, {to}};
    return unreadable(std::move(saved));
}

/// Of `Enum.ScreenInsets`, `DeviceSafeInsets` is 1 and `CoreUISafeInsets` 2.
SavedValue insetsOfFlag(SavedValue saved)
{
    return translated(std::move(saved), SavedType::EnumItem, {{1, 1}, {0, 2}});
}

SavedValue flagOfInsets(SavedValue saved)
{
    return translated(std::move(saved), SavedType::Bool, {{0, 1}, {1, 1}, {2, 0}});
}

/// The states that Studio is known to write: off, on, and on while the weld holds.
SavedValue isWeldEnabled(SavedValue saved)
{
    return translated(std::move(saved), SavedType::Bool, {{0, 0}, {1, 1}, {3, 1}});
}

/// An asset's id and its address agree on nothing but there being none.
SavedValue noAddressOfNoId(SavedValue saved)
{
    return saved.numbers == std::vector<double>{0} ? SavedValue{SavedType::String} : unreadable(std::move(saved));
}

SavedValue noIdOfNoAddress(SavedValue saved)
{
    bool isNone = saved.type == SavedType::String && saved.text.empty();
    return isNone ? SavedValue{SavedType::Number, {0}} : unreadable(std::move(saved));
}

/// Where a file lacks `property`, it has its value under `saved`.
struct Migration
{
    std::string_view className;
    std::string_view saved;
    std::string_view property;
    SavedProperties::Convert convert = nullptr;
};

/// Those that neither the reflection tables nor the classes' views tell.
constexpr auto kMigrations = std::to_array<Migration>({
    {"BasePart", "RotVelocity", "AssemblyAngularVelocity"},
    {"BasePart", "Velocity", "AssemblyLinearVelocity"},
    {"CharacterMesh", "BaseTextureContent", "BaseTextureId", noIdOfNoAddress},
    {"CharacterMesh", "BaseTextureId", "BaseTextureContent", noAddressOfNoId},
    {"CharacterMesh", "MeshContent", "MeshId", noIdOfNoAddress},
    {"CharacterMesh", "MeshId", "MeshContent", noAddressOfNoId},
    {"CharacterMesh", "OverlayTextureContent", "OverlayTextureId", noIdOfNoAddress},
    {"CharacterMesh", "OverlayTextureId", "OverlayTextureContent", noAddressOfNoId},
    {"Humanoid", "Health_XML", "Health"},
    {"MeshPart", "InitialSize", "MeshSize"},
    {"Model", "WorldPivotData", "WorldPivot"},
    {"ScreenGui", "IgnoreGuiInset", "ScreenInsets", insetsOfFlag},
    {"ScreenGui", "ScreenInsets", "IgnoreGuiInset", flagOfInsets},
    {"Sound", "EmitterSize", "MinDistance"},
    {"Sound", "MaxDistance", "RollOffMaxDistance"},
    {"Sound", "MinDistance", "RollOffMinDistance"},
    {"Sound", "Pitch", "PlaybackSpeed"},
    {"Sound", "PlaybackSpeed", "Pitch"},
    {"Sound", "RollOffMaxDistance", "MaxDistance"},
    {"Sound", "RollOffMinDistance", "MinDistance"},
    {"Sound", "xmlRead_MaxDistance_3", "MaxDistance"},
    {"TriangleMeshPart", "FluidFidelityInternal", "FluidFidelity"},
    {"TriangleMeshPart", "PhysicalConfigData", "CollisionFidelity", unreadable},
    {"UICorner", "CornerRadius", "BottomLeftRadius"},
    {"UICorner", "CornerRadius", "BottomRightRadius"},
    {"UICorner", "CornerRadius", "TopLeftRadius"},
    {"UICorner", "CornerRadius", "TopRightRadius"},
    {"UICorner", "TopLeftRadius", "CornerRadius"},
    {"WeldConstraint", "State", "Enabled", isWeldEnabled},
});

/// Stands among a property's values for a row that the file gives none.
const Value* absent()
{
    static const Value kAbsent;
    return &kAbsent;
}

const SavedColumn* columnOf(const SavedTable& table, std::string_view name)
{
    auto found = table.columns.find(name);
    return found == table.columns.end() ? nullptr : found->second.get();
}

const Slot* findProperty(const Class& type, std::string_view name)
{
    const Slot* slot = type.find(name);
    return slot && slot->member->kind == Member::Kind::Property ? slot : nullptr;
}

} // namespace

Value valueOfSavedAttribute(const SavedValue& saved)
{
    return assembleValue(typeOf(saved.type), saved.text, saved.numbers, saved.text).value_or(unknownValue());
}

const Slot* findSavedProperty(const Class& type, std::string_view name)
{
    if (const Slot* slot = findProperty(type, name); slot || name.empty())
        return slot;
    for (const ClassInfo* owner = &type.info; owner; owner = owner->base)
        if (auto found = std::ranges::find(owner->members, name, &Member::savedName); found != owner->members.end())
            return findProperty(type, found->name);

    // Roblox's oldest properties are saved with a small first letter.
    std::string capitalized(name);
    capitalized[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    return findProperty(type, capitalized);
}

SavedProperties::Rows::~Rows()
{
    for (const std::atomic<const Value*>& value : *this)
        if (value != absent())
            delete value.load();
}

const SavedProperties& SavedProperties::of(const PlaceNode& node, const Catalogue& classes)
{
    const SavedTable& table = *node.table;
    std::call_once(
        table.meaningMade,
        [&]
        {
            const Class* type = classes.find(table.className);
            table.meaning = std::make_shared<SavedProperties>(table, type ? *type : classes["Instance"]);
        }
    );
    return *static_cast<const SavedProperties*>(table.meaning.get());
}

SavedProperties::SavedProperties(const SavedTable& table, const Class& type)
    : attributes(columnOf(table, kAttributesProperty))
    , tags(columnOf(table, "Tags"))
    , rowCount(table.rows)
{
    // A property's own name comes before its other names, and those before its views. The rest is alphabetical.
    std::map<std::tuple<bool, bool, std::string_view>, Source> sources;
    for (const auto& [name, column] : table.columns)
        if (const Slot* slot = findSavedProperty(type, name))
            sources.emplace(std::tuple(slot->view != nullptr, name != slot->name(), name), Source{column.get(), slot});

    for (const auto& [rank, source] : sources)
    {
        const Slot& slot = *source.slot;
        // The node has these.
        if (slot.name() == "Name" || slot.name() == "Parent" || slot.name() == "Source")
            continue;
        if (slot.member->type == Type::Instance)
            references.emplace_back(slot.member, source.column);
        else if (slot.view)
            add(*slot.whole, source);
        else
            add(slot, source);
        // `Font` is not always what its `FontFace` shows.
        if (slot.view && !slot.view->write)
            add(slot, source);
        if (slot.name() == "Archivable")
            archivable = slot.member;
    }
    addMigrations(table, type);
}

void SavedProperties::addMigrations(const SavedTable& table, const Class& type)
{
    for (const Migration& migration : kMigrations)
    {
        const SavedColumn* column = type.isA(migration.className) ? columnOf(table, migration.saved) : nullptr;
        if (const Slot* slot = column ? findProperty(type, migration.property) : nullptr)
            add(*slot, {column, slot, migration.convert});
    }
}

void SavedProperties::add(const Slot& property, Source source)
{
    std::unique_ptr<Property>& entry = properties[property.member];
    if (!entry)
        entry = std::make_unique<Property>();
    entry->slot = &property;
    entry->sources.push_back(source);
}

std::optional<Value> SavedProperties::make(const Property& property, size_t row)
{
    // Each view gives a part, as `Position` and `Orientation` do.
    std::optional<Value> fromViews;
    for (const Source& source : property.sources)
    {
        SavedValue saved = source.column->at(row);
        if (source.convert)
            saved = source.convert(std::move(saved));
        if (saved.type == SavedType::Absent)
            continue;
        std::optional<Value> value = valueFor(*source.slot->member, saved);
        if (value && source.slot != property.slot)
            value = wholeOf(*source.slot, fromViews ? fromViews : property.slot->first, *value);
        if (!value)
            return unknownValue();
        if (source.slot == property.slot)
            return value;
        fromViews = std::move(value);
    }
    return fromViews;
}

const Value* SavedProperties::find(const Member& property, size_t row) const
{
    auto found = properties.find(&property);
    if (found == properties.end())
        return nullptr;
    Property& entry = *found->second;
    std::call_once(entry.rowsMade, [&] { entry.rows = std::make_unique<Rows>(rowCount); });

    std::atomic<const Value*>& shared = (*entry.rows)[row];
    if (!shared.load())
    {
        std::optional<Value> value = make(entry, row);
        std::unique_ptr<const Value> made = value ? std::make_unique<Value>(std::move(*value)) : nullptr;
        // Another worker may have been quicker.
        const Value* none = nullptr;
        if (shared.compare_exchange_strong(none, made ? made.get() : absent()))
            std::ignore = made.release();
    }
    const Value* value = shared.load();
    return value == absent() ? nullptr : value;
}

} // namespace mohs
