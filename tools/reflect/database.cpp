#include "api.h"

#include <nlohmann/json.hpp>

#include <fstream>
#include <set>

namespace reflect
{

namespace
{

using Json = nlohmann::json;

// The file holds each record as a list of its fields.
enum RootField : uint8_t
{
    Classes = 1,
    Enums,
};

enum ClassField : uint8_t
{
    ClassTags = 1,
    Base,
    Properties,
    Defaults,
};

enum PropertyField : uint8_t
{
    Access = 1,
    DataType,
    PropertyTags,
    Storage,
};

bool has(const Json& tags, const char* tag)
{
    return std::find(tags.begin(), tags.end(), tag) != tags.end();
}

std::string typeNamed(const std::string& name)
{
    static const std::map<std::string, std::string> kRenamed = {
        {"Float32", "Float"}, {"Float64", "Double"}, {"ContentId", "String"}, {"Ref", "Instance"}
    };
    static const std::set<std::string> kUnknown = {
        "Attributes",
        "BinaryString",
        "Color3uint8",
        "MaterialColors",
        "NetAssetRef",
        "OptionalCFrame",
        "SharedString",
        "Tags",
        "UniqueId"
    };
    if (kRenamed.contains(name))
        return kRenamed.at(name);
    return kUnknown.contains(name) ? "Unknown" : name;
}

bool scriptsCanName(const std::string& name, const Json& property)
{
    // "Custom" marks what Rojo reaches through methods, but for a script's source.
    if (property.at(Access) == "Custom")
        return name == "Source";
    return property.at(Access) != "None";
}

Member readProperty(const Json& property)
{
    Member member{.kind = "Property"};
    member.isReadOnly = property.at(Access) == "Read" || has(property.at(PropertyTags), "ReadOnly");

    const Json& type = property.at(DataType);
    member.type = type.contains("Enum") ? "EnumItem" : typeNamed(type.at("Value"));
    member.typeName = type.value("Enum", "");

    const Json& storage = property.at(Storage);
    if (storage.contains("Alias"))
    {
        member.aliasOf = storage.at("Alias").at(0);
        return member;
    }
    const Json& saving = storage.at("Canonical").at(0);
    member.isSaved = saving != "DoesNotSerialize";
    if (saving.contains("Migrate") && saving.at("Migrate").at(0).is_string())
        member.savedAs = saving.at("Migrate").at(0);
    return member;
}

void readSavedNames(Class& owner, const Json& properties)
{
    for (const auto& [name, property] : properties.items())
    {
        const Json& storage = property.at(Storage);
        if (scriptsCanName(name, property) || !storage.contains("Alias"))
            continue;
        if (auto member = owner.members.find(storage.at("Alias").at(0)); member != owner.members.end())
            member->second.savedName = name;
    }
}

void flatten(const Json& value, std::vector<double>& numbers)
{
    if (value.is_array())
    {
        for (const Json& item : value)
            flatten(item, numbers);
    }
    else if (value.is_boolean())
        numbers.push_back(value.get<bool>() ? 1 : 0);
    else
        numbers.push_back(value.get<double>());
}

Default readDefault(const Api& api, const std::string& type, const Json& value)
{
    auto valueOfItem = [&](const char* name, const Json& item)
    { return static_cast<double>(api.enums.at(name).items.at(item)); };

    if (type == "String" || type == "ContentId")
        return {.text = value};
    if (type == "Content")
        return {.text = value.is_object() ? value.at("Uri") : ""};
    if (type == "Font")
        return {
            .numbers = {valueOfItem("FontWeight", value.at(1)), valueOfItem("FontStyle", value.at(2))},
            .text = value.at(0)
        };
    if (type == "PhysicalProperties" && value == "Default")
        return {};

    Default first;
    flatten(value, first.numbers);
    if (type == "Color3uint8")
        for (double& channel : first.numbers)
            channel /= 255;
    return first;
}

void readDefaults(Api& api, const std::string& name, const Json& defaults)
{
    Class& owner = api.classes.at(name);
    for (const auto& [property, typed] : defaults.items())
    {
        const Member* member = api.inherited(name, &Class::members, property);
        if (member && member->type != "Unknown")
            owner.defaults[property] = readDefault(api, typed.begin().key(), typed.front());
    }

    // An asset's address, such as `Image`, starts as the Content that replaced it does.
    for (std::string level = name; !level.empty(); level = api.classes.at(level).base)
        for (const auto& [property, member] : api.classes.at(level).members)
            if (member.type == "String" && owner.defaults.contains(member.savedAs))
                owner.defaults.emplace(property, owner.defaults.at(member.savedAs));
}

} // namespace

Api readDatabase(const std::string& path)
{
    const Json root = Json::from_msgpack(std::ifstream(path, std::ios::binary));
    Api api;
    for (const auto& [name, entry] : root.at(Enums).items())
        api.enums[name].items = entry.at(1);

    for (const auto& [name, entry] : root.at(Classes).items())
    {
        Class& added = api.classes[name];
        added.base = entry.at(Base).is_null() ? "" : entry.at(Base);
        added.isService = has(entry.at(ClassTags), "Service");
        added.isCreatable = !added.isService && !has(entry.at(ClassTags), "NotCreatable");
        for (const auto& [propertyName, property] : entry.at(Properties).items())
            if (scriptsCanName(propertyName, property))
                added.members[propertyName] = readProperty(property);
        readSavedNames(added, entry.at(Properties));
    }

    for (const auto& [name, entry] : root.at(Classes).items())
        readDefaults(api, name, entry.at(Defaults));
    return api;
}

} // namespace reflect
