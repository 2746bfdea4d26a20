#include "roblox/types/physical_properties.h"

#include "roblox/needs_engine.h"
#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

struct MaterialRow
{
    std::string_view name;
    PhysicalProperties properties;
};

constexpr std::array<MaterialRow, 43> kMaterials = {{
    {"Asphalt", {2.36F, 0.8F, 0.2F, 0.3F, 1}},
    {"Basalt", {2.691F, 0.7F, 0.15F, 0.3F, 1}},
    {"Brick", {1.922F, 0.8F, 0.15F, 0.3F, 1}},
    {"Cardboard", {0.7F, 0.5F, 0.05F, 1, 2}},
    {"Carpet", {1.1F, 0.4F, 0.25F, 1, 2}},
    {"CeramicTiles", {2.4F, 0.51F, 0.2F, 1, 1}},
    {"ClayRoofTiles", {2, 0.51F, 0.2F, 1, 1}},
    {"Cobblestone", {2.691F, 0.5F, 0.17F, 1, 1}},
    {"Concrete", {2.403F, 0.7F, 0.2F, 0.3F, 1}},
    {"CorrodedMetal", {7.85F, 0.7F, 0.2F, 1, 1}},
    {"CrackedLava", {2.691F, 0.65F, 0.15F, 1, 1}},
    {"DiamondPlate", {7.85F, 0.35F, 0.25F, 1, 1}},
    {"Fabric", {0.7F, 0.35F, 0.05F, 1, 1}},
    {"Foil", {2.7F, 0.4F, 0.25F, 1, 1}},
    {"ForceField", {2.403F, 0.25F, 0.2F, 1, 1}},
    {"Glacier", {0.919F, 0.05F, 0.15F, 2, 1}},
    {"Glass", {2.403F, 0.25F, 0.2F, 1, 1}},
    {"Granite", {2.691F, 0.4F, 0.2F, 1, 1}},
    {"Grass", {0.9F, 0.4F, 0.1F, 1, 1.5F}},
    {"Ground", {0.9F, 0.45F, 0.1F, 1, 1}},
    {"Ice", {0.919F, 0.02F, 0.15F, 3, 1}},
    {"LeafyGrass", {0.9F, 0.4F, 0.1F, 2, 2}},
    {"Leather", {0.86F, 0.35F, 0.25F, 1, 1}},
    {"Limestone", {2.691F, 0.5F, 0.15F, 1, 1}},
    {"Marble", {2.563F, 0.2F, 0.17F, 1, 1}},
    {"Metal", {7.85F, 0.4F, 0.25F, 1, 1}},
    {"Mud", {0.9F, 0.3F, 0.07F, 3, 4}},
    {"Neon", {0.7F, 0.3F, 0.2F, 1, 1}},
    {"Pavement", {2.691F, 0.5F, 0.17F, 0.3F, 1}},
    {"Pebble", {2.403F, 0.4F, 0.17F, 1, 1.5F}},
    {"Plaster", {0.75F, 0.6F, 0.2F, 0.3F, 1}},
    {"Plastic", {0.7F, 0.3F, 0.5F, 1, 1}},
    {"Rock", {2.691F, 0.5F, 0.17F, 1, 1}},
    {"RoofShingles", {2.36F, 0.8F, 0.2F, 0.3F, 1}},
    {"Rubber", {1.3F, 1.5F, 0.95F, 3, 2}},
    {"Salt", {2.165F, 0.5F, 0.05F, 1, 1}},
    {"Sand", {1.602F, 0.5F, 0.05F, 5, 2.5F}},
    {"Sandstone", {2.691F, 0.5F, 0.15F, 5, 1}},
    {"Slate", {2.691F, 0.4F, 0.2F, 1, 1}},
    {"SmoothPlastic", {0.7F, 0.2F, 0.5F, 1, 1}},
    {"Snow", {0.9F, 0.3F, 0.03F, 3, 4}},
    {"Wood", {0.35F, 0.48F, 0.2F, 1, 1}},
    {"WoodPlanks", {0.35F, 0.48F, 0.2F, 1, 1}},
}};

} // namespace

std::optional<PhysicalProperties> PhysicalProperties::ofMaterial(const EnumItem& material)
{
    const auto* row = std::ranges::find(kMaterials, material.name, &MaterialRow::name);
    if (row == kMaterials.end())
        return std::nullopt;
    PhysicalProperties properties = row->properties;
    properties.acousticAbsorption = kUnknownAbsorption;
    return properties;
}

PhysicalProperties PhysicalProperties::clamped() const
{
    return {
        std::clamp(density, 0.0001F, 100.0F),
        std::clamp(friction, 0.0F, 2.0F),
        std::clamp(elasticity, 0.0F, 1.0F),
        std::clamp(frictionWeight, 0.0F, 100.0F),
        std::clamp(elasticityWeight, 0.0F, 100.0F),
        std::clamp(acousticAbsorption, 0.0F, 1.0F),
    };
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

int fromMaterial(lua_State* L)
{
    const EnumItem& material = checkEnumItem(L, 1, "Material");
    std::optional<PhysicalProperties> properties = PhysicalProperties::ofMaterial(material);
    if (!properties)
        needEngine(L, format("PhysicalProperties.new({})", fullNameOf(material)));
    return result(L, *properties);
}

int create(lua_State* L)
{
    int count = lua_gettop(L);
    if (count == 1)
        return fromMaterial(L);
    if (count != 3 && count != 5 && count != 6)
        raise(L, format("Invalid number of arguments: {}", count));

    PhysicalProperties properties{argument<float>(L, 1), argument<float>(L, 2), argument<float>(L, 3)};
    properties.frictionWeight = argumentOr(L, 4, properties.frictionWeight);
    properties.elasticityWeight = argumentOr(L, 5, properties.elasticityWeight);
    properties.acousticAbsorption = argumentOr(L, 6, properties.acousticAbsorption);
    return result(L, properties.clamped());
}

int getAbsorption(lua_State* L)
{
    float absorption = check<PhysicalProperties>(L, 1).acousticAbsorption;
    if (absorption == PhysicalProperties::kUnknownAbsorption)
        needEngine(L, "PhysicalProperties.AcousticAbsorption of a material");
    return result(L, absorption);
}

std::string text(const PhysicalProperties& properties)
{
    auto [density, friction, elasticity, frictionWeight, elasticityWeight, absorption] = properties;
    if (absorption == PhysicalProperties::kUnknownAbsorption)
        return listed({density, friction, elasticity, frictionWeight, elasticityWeight});
    return listed({density, friction, elasticity, frictionWeight, elasticityWeight, absorption});
}

constexpr DataType kPhysicalProperties = {
    .type = Type::PhysicalProperties,
    .constructors = {{"new", create}},
    .fields =
        {
            field<&PhysicalProperties::density>("Density"),
            field<&PhysicalProperties::friction>("Friction"),
            field<&PhysicalProperties::elasticity>("Elasticity"),
            field<&PhysicalProperties::frictionWeight>("FrictionWeight"),
            field<&PhysicalProperties::elasticityWeight>("ElasticityWeight"),
            {"AcousticAbsorption", getAbsorption},
        },
    .metamethods = {{"__eq", equal<PhysicalProperties>}, {"__tostring", bound<text>}},
};

} // namespace

void openPhysicalProperties(lua_State* L)
{
    open(L, kPhysicalProperties);
}

} // namespace mohs::binding
