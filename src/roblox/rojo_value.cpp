// Values as Rojo's project and meta files write them.
#include "platform/base64.h"
#include "platform/json.h"
#include "roblox/stored_value.h"
#include "roblox/types/data_types.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

/// The types that Rojo does not call as `typeof` does.
constexpr std::array<std::pair<std::string_view, Type>, 12> kRojoNames = {{
    {"Bool", Type::Bool},
    {"Int32", Type::Int32},
    {"Int64", Type::Int64},
    {"Float32", Type::Float},
    {"Float64", Type::Double},
    {"String", Type::String},
    {"ProtectedString", Type::String},
    {"BinaryString", Type::String},
    {"ContentId", Type::String},
    {"Enum", Type::EnumItem},
    {"Color3uint8", Type::Color3},
    {"OptionalCFrame", Type::CFrame},
}};

Type typeNamed(std::string_view name)
{
    for (auto [rojoName, type] : kRojoNames)
        if (rojoName == name)
            return type;
    for (auto index = static_cast<uint8_t>(Type::EnumItem); index < static_cast<uint8_t>(Type::CatalogSearchParams);
         ++index)
        if (typeNameOf(static_cast<Type>(index)) == name)
            return static_cast<Type>(index);
    return Type::Unknown;
}

/// Of an object that stands for this type, or for one of its keypoints, in the order of their numbers.
std::vector<std::string_view> fieldsOf(Type type, const Json& object)
{
    if (!object["keypoints"].isNull())
        return {"keypoints"};
    switch (type)
    {
    case Type::CFrame:
        return {"position", "orientation"};
    case Type::ColorSequence:
        return {"time", "color"};
    case Type::NumberSequence:
        return {"time", "value", "envelope"};
    case Type::Ray:
        return {"origin", "direction"};
    case Type::PhysicalProperties:
        if (object["acousticAbsorption"].isNull())
            return {"density", "friction", "elasticity", "frictionWeight", "elasticityWeight"};
        return {"density", "friction", "elasticity", "frictionWeight", "elasticityWeight", "acousticAbsorption"};
    default:
        return {};
    }
}

/// Returns false when it meets anything but numbers.
bool flatten(Type type, const Json& json, std::vector<double>& numbers)
{
    if (json.number())
    {
        numbers.push_back(*json.number());
        return true;
    }
    if (json.array())
        return std::ranges::all_of(json.items(), [&](const Json& item) { return flatten(type, item, numbers); });

    std::vector<std::string_view> fields = fieldsOf(type, json);
    auto flattenField = [&](std::string_view name) { return flatten(type, json[name], numbers); };
    return !fields.empty() && std::ranges::all_of(fields, flattenField);
}

const EnumItem* itemNamed(std::string_view enumName, std::string_view name)
{
    const Enum* type = findEnum(enumName);
    return type ? type->find(name) : nullptr;
}

/// Axes or Faces, from a list of names.
std::optional<Value> readSet(Type type, std::string_view enumName, const Json& names)
{
    if (!names.array())
        return std::nullopt;
    unsigned bits = 0;
    for (const Json& name : names.items())
    {
        const EnumItem* item = itemNamed(enumName, name.text());
        if (!item)
            return std::nullopt;
        bits |= 1U << item->value;
    }
    return assembleValue(type, {}, std::array{static_cast<double>(bits)}, {});
}

std::optional<Value> readFont(const Json& font)
{
    const EnumItem* weight = itemNamed("FontWeight", font["weight"].optionalText().value_or("Regular"));
    const EnumItem* style = itemNamed("FontStyle", font["style"].optionalText().value_or("Normal"));
    if (!font["family"].string() || !weight || !style)
        return std::nullopt;
    std::array numbers = {static_cast<double>(weight->value), static_cast<double>(style->value)};
    return assembleValue(Type::Font, {}, numbers, font["family"].text());
}

/// By name, by value, or as an attribute has it: with its enum.
std::optional<Value> readItem(std::string_view enumName, const Json& json)
{
    if (json.object() && (enumName.empty() || enumName == json["type"].text()) && json["value"].number())
        return readItem(json["type"].text(), json["value"]);
    if (json.number())
        return assembleValue(Type::EnumItem, enumName, std::array{*json.number()}, {});
    if (const EnumItem* item = itemNamed(enumName, json.text()))
        return item;
    return std::nullopt;
}

std::optional<Value> readText(Type type, const Json& json)
{
    const Json& text = json.object() ? json["Uri"] : json;
    return text.string() ? assembleValue(type, {}, {}, text.text()) : std::nullopt;
}

std::optional<Value> readAs(Type type, std::string_view enumName, const Json& json)
{
    switch (type)
    {
    case Type::Bool:
        if (std::holds_alternative<bool>(json.value))
            return json.isTrue();
        return std::nullopt;
    case Type::String:
    case Type::Content:
        return readText(type, json);
    case Type::EnumItem:
        return readItem(enumName, json);
    case Type::Axes:
        return readSet(type, "Axis", json);
    case Type::Faces:
        return readSet(type, "NormalId", json);
    case Type::Font:
        return readFont(json);
    case Type::PhysicalProperties:
        if (json.text() == "Default")
            return Value();
        [[fallthrough]];
    default:
        std::vector<double> numbers;
        return flatten(type, json, numbers) ? assembleValue(type, enumName, numbers, {}) : std::nullopt;
    }
}

std::optional<Value> readByteColor(const Json& json)
{
    std::vector<double> channels;
    if (!flatten(Type::Color3, json, channels))
        return std::nullopt;
    for (double& channel : channels)
        channel /= 255;
    return assembleValue(Type::Color3, {}, channels, {});
}

std::optional<Value> readBase64(const Json& json)
{
    std::optional<std::string> bytes = json.string() ? fromBase64(json.text()) : std::nullopt;
    return bytes ? std::optional<Value>(std::move(*bytes)) : std::nullopt;
}

/// Whether a property of one type takes a value that is written as the other.
bool areAlike(Type first, Type second)
{
    auto isNumber = [](Type type) { return type >= Type::Int32 && type <= Type::Double; };
    auto isText = [](Type type) { return type == Type::String || type == Type::Content; };
    return first == second || (isNumber(first) && isNumber(second)) || (isText(first) && isText(second));
}

std::optional<Value> readExplicit(std::string_view typeName, const Json& json, const Member* property)
{
    Type written = typeNamed(typeName);
    if (property && !areAlike(property->type, written))
        return std::nullopt;
    Type type = property ? property->type : written;

    if (typeName == "Color3uint8")
        return readByteColor(json);
    if (typeName == "BinaryString")
        return type == Type::String ? readBase64(json) : std::nullopt;
    if (typeName == "Content" && json.text() == "None")
        return assembleValue(type, {}, {}, {});
    return readAs(type, property ? property->typeName : "", json);
}

} // namespace

std::optional<Value> valueOfRojoJson(const Json& json, const Member* property)
{
    if (json.members().size() == 1 && typeNamed(json.members()[0].first) != Type::Unknown)
        return readExplicit(json.members()[0].first, json.members()[0].second, property);
    if (property)
        return readAs(property->type, property->typeName, json);
    if (json.string())
        return *json.string();
    if (json.number())
        return *json.number();
    return readAs(Type::Bool, {}, json);
}

} // namespace mohs
