// What the project and its model files say of an instance.
#include "project/models/attributes.h"
#include "project/place.h"
#include "roblox/saved_properties.h"
#include "roblox/world.h"

namespace mohs
{

const Value* Instance::findSaved(const Slot& property)
{
    const PlaceNode* declared = node();
    if (!declared || !declared->table)
        return nullptr;
    return SavedProperties::of(*declared, world.classes).find(*property.member, declared->row);
}

void Instance::declareReference(std::string_view property, const PlaceNode* target)
{
    const Slot* slot = type.find(property);
    // A client's copy holds what its server's instance does.
    World& owner = ownOriginal ? ownOriginal->world : world;
    if (slot && slot->member->type == Type::Instance)
        put(*slot, valueOf(target ? owner.instanceOf(*target) : nullptr));
}

/// Its other properties stay with the file, where `findSaved` looks.
void Instance::loadSaved(const PlaceNode& declared)
{
    const SavedProperties& saved = SavedProperties::of(declared, world.classes);
    for (auto [property, column] : saved.references)
    {
        SavedValue value = column->at(declared.row);
        if (value.type == SavedType::Reference)
            declareReference(property->name, value.target);
        else if (const Slot* slot = type.find(property->name); slot && value.type != SavedType::Absent)
            put(*slot, unknownValue());
    }
    if (const Value* archivable = saved.archivable ? saved.find(*saved.archivable, declared.row) : nullptr)
        put(type["Archivable"], *archivable);

    if (std::string_view tags = saved.tags ? saved.tags->at(declared.row).text : ""; !tags.empty())
        for (std::string_view tag : split(tags, '\0'))
            if (!tag.empty())
                ownLabels().tags.emplace_back(tag);

    std::string_view bytes = saved.attributes ? saved.attributes->at(declared.row).text : "";
    SavedAttributes attributes = readAttributes(bytes).value_or(SavedAttributes());
    for (const auto& [attribute, value] : attributes.values)
        ownLabels().attributes[std::string(attribute)] = valueOfSavedAttribute(value);
    if (attributes.hasOthers)
        ownLabels().hasUnreadAttributes = true;
}

void Instance::declareAttributes(const Json& attributes)
{
    for (const auto& [attribute, json] : attributes.members())
        ownLabels().attributes[attribute] = valueOfRojoJson(json, nullptr).value_or(unknownValue());
}

void Instance::declare(std::string_view property, const Json& json)
{
    // Rojo takes each of these two as it is, or under the name of its type.
    if (property == "Tags")
        ownLabels().tags = json.object() ? json["Tags"].texts() : json.texts();
    if (property == "Attributes")
        declareAttributes(json["Attributes"].object() ? json["Attributes"] : json);

    const Slot* slot = findSavedProperty(type, property == "WorldPivotData" ? "WorldPivot" : property);
    if (!slot || (slot->name() == "Source" && node()->content == NodeContent::SavedScript))
        return;
    std::optional<Value> value = valueOfRojoJson(json, slot->member);
    const Value* whole = slot->view && slot->view->write ? stored(*slot->whole) : nullptr;
    if (value && slot->view && !slot->view->write)
    {
        put(*slot, *value);
        put(*slot->whole, unknownValue());
    }
    else if (value && whole)
        put(*slot->whole, slot->view->write(*whole, *value));
    else
        put(slot->view ? *slot->whole : *slot, value.value_or(unknownValue()));
}

void Instance::followRojoTargets()
{
    for (const auto& [attribute, value] : labelsIfAny->attributes)
        if (const auto* id = std::get_if<std::string>(&value); id && attribute.starts_with(kRojoTargetPrefix))
            if (const PlaceNode* target = world.place().findById(*id))
                declareReference(std::string_view(attribute).substr(kRojoTargetPrefix.size()), target);
}

void Instance::loadDeclared()
{
    if (hasDeclared)
        return;
    // This throws for a damaged file, and must do so each time.
    const PlaceNode* declared = node();
    hasDeclared = true;
    if (!declared)
        return;
    if (declared->table)
        loadSaved(*declared);
    if (declared->content == NodeContent::Text && type.find("Value"))
        put(type["Value"], readTextValue(*declared));
    for (const auto& [property, json] : declared->properties.members())
        declare(property, json);
    declareAttributes(declared->attributes);
    if (labelsIfAny)
        followRojoTargets();
}

} // namespace mohs
