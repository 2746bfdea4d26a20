#include "platform/json.h"
#include "roblox/enums.h"
#include "roblox/types/cframe.h"
#include "roblox/types/content.h"
#include "roblox/types/datum.h"
#include "roblox/types/faces.h"
#include "roblox/types/font.h"
#include "roblox/types/sequences.h"
#include "roblox/types/udim.h"

#include <gtest/gtest.h>

namespace mohs
{

namespace
{

std::optional<Value> defaultOf(std::string_view className, std::string_view property)
{
    const ClassInfo& info = *findClassInfo(className);
    return valueOfDefault(*info.findMember(property), *info.findDefault(property));
}

std::optional<Value> attributeOf(std::string_view json)
{
    return valueOfRojoJson(*parseJson(json), nullptr);
}

std::optional<Value> propertyOf(std::string_view className, std::string_view property, std::string_view json)
{
    return valueOfRojoJson(*parseJson(json), findClassInfo(className)->findMember(property));
}

TEST(StoredValue, EveryDefaultMakesAValue)
{
    for (const ClassInfo& info : allClasses())
        for (const Default& first : info.defaults)
            EXPECT_TRUE(defaultOf(info.name, first.property)) << info.name << '.' << first.property;
}

TEST(StoredValue, DefaultsHaveTheirTypes)
{
    EXPECT_EQ(defaultOf("Part", "Color"), Value(toDatum(BrickColor().color())));
    EXPECT_EQ(defaultOf("Part", "CFrame"), Value(toDatum(CFrame())));
    EXPECT_EQ(defaultOf("Part", "CustomPhysicalProperties"), Value());
    EXPECT_EQ(fontOf(std::get<Datum>(*defaultOf("TextLabel", "FontFace"))).toEnum().name, "Legacy");
}

TEST(RojoValue, ImplicitFormsTakeThePropertysType)
{
    EXPECT_EQ(propertyOf("Part", "Size", "[1, 2, 3]"), Value(Vector3{1, 2, 3}));
    EXPECT_EQ(propertyOf("Part", "Color", "[1, 0, 0.5]"), Value(toDatum(Color3{1, 0, 0.5})));
    EXPECT_EQ(propertyOf("Part", "Material", R"("Wood")"), Value(&enumItem("Material", "Wood")));
    EXPECT_EQ(propertyOf("Part", "CFrame", "[1,2,3, 1,0,0, 0,1,0, 0,0,1]"), Value(toDatum(CFrame{{1, 2, 3}})));
    EXPECT_EQ(propertyOf("ImageLabel", "ImageContent", R"("a")"), Value(toDatum(Content{"a"})));

    Font bold{"a", &enumItem("FontWeight", "Bold"), &enumItem("FontStyle", "Normal")};
    EXPECT_EQ(propertyOf("TextLabel", "FontFace", R"({"family": "a", "weight": "Bold"})"), Value(toDatum(bold)));
}

TEST(RojoValue, ExplicitFormsNameTheirType)
{
    EXPECT_EQ(attributeOf(R"({"UDim2": [[-1, 100], [1, -100]]})"), Value(toDatum(UDim2{{-1, 100}, {1, -100}})));
    EXPECT_EQ(attributeOf(R"({"Color3uint8": [255, 0, 0]})"), Value(toDatum(Color3{1, 0, 0})));
    EXPECT_EQ(attributeOf(R"({"Axes": ["X", "Z"]})"), Value(toDatum(Axes{0b101})));
    EXPECT_EQ(attributeOf(R"({"BinaryString": "SGk="})"), Value(std::string("Hi")));
    EXPECT_EQ(attributeOf(R"({"EnumItem": {"type": "Axis", "value": 1}})"), Value(&enumItem("Axis", "Y")));
    EXPECT_EQ(propertyOf("Part", "Material", R"({"Enum": 512})"), Value(&enumItem("Material", "Wood")));
    EXPECT_EQ(propertyOf("ImageLabel", "Image", R"({"Content": "a"})"), Value(std::string("a")));
}

TEST(RojoValue, FieldsMayComeInAnyOrder)
{
    std::array<ColorSequenceKeypoint, 2> keypoints = {{{0, {1, 0, 0}}, {1, {0, 0, 1}}}};
    EXPECT_EQ(
        attributeOf(
            R"({"ColorSequence": {"keypoints": [{"time": 0, "color": [1,0,0]}, {"color": [0,0,1], "time": 1}]}})"
        ),
        Value(sequenceOf<ColorSequenceKeypoint>(keypoints))
    );
}

TEST(RojoValue, WhatDoesNotFitGivesNothing)
{
    EXPECT_FALSE(propertyOf("Part", "Size", "[1, 2]"));
    EXPECT_FALSE(propertyOf("Part", "Size", "[1, 2, 3, 4]"));
    EXPECT_FALSE(propertyOf("Part", "Anchored", R"("yes")"));
    EXPECT_FALSE(propertyOf("Part", "Material", R"("Cheese")"));
    EXPECT_FALSE(propertyOf("Part", "Color", R"({"BrickColor": 21})"));
    EXPECT_FALSE(attributeOf("[1, 2, 3]"));
    EXPECT_FALSE(attributeOf(R"({"Faces": ["Side"]})"));
}

TEST(Datum, NegativeZeroEqualsZero)
{
    EXPECT_EQ(toDatum(CFrame().inverse()), toDatum(CFrame()));
    EXPECT_EQ(toDatum(UDim::from(-0.0, 0)), toDatum(UDim()));
}

} // namespace

} // namespace mohs
