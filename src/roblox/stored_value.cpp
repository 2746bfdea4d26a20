// Values as files hold them, which comes down to numbers and text.
#include "roblox/stored_value.h"

#include "roblox/types/capabilities.h"
#include "roblox/types/cframe.h"
#include "roblox/types/content.h"
#include "roblox/types/datum.h"
#include "roblox/types/faces.h"
#include "roblox/types/font.h"
#include "roblox/types/int16_vectors.h"
#include "roblox/types/physical_properties.h"
#include "roblox/types/ray_and_region.h"
#include "roblox/types/sequences.h"
#include "roblox/types/udim.h"
#include "roblox/types/vector2.h"

#include <vector>

namespace mohs
{

namespace
{

using Numbers = std::span<const double>;

/// Hands out numbers in order. Braces call it from left to right.
class NumberReader
{
public:
    explicit NumberReader(Numbers numbers)
        : rest(numbers)
    {
    }

    [[nodiscard]] bool hasMore() const { return !rest.empty(); }
    /// Whether there were just as many as were asked for.
    [[nodiscard]] bool hasFitted() const { return rest.empty() && !hasRunOut; }

    double number()
    {
        hasRunOut = hasRunOut || rest.empty();
        if (hasRunOut)
            return 0;
        double first = rest.front();
        rest = rest.subspan(1);
        return first;
    }

    float single() { return static_cast<float>(number()); }
    int integer() { return static_cast<int>(roundedFor(Type::Int32, number())); }
    Vector2 vector2() { return {single(), single()}; }
    Vector3 vector3() { return {single(), single(), single()}; }
    Color3 color() { return {single(), single(), single()}; }
    Vector3int16 vector3int16() { return {{toInt16(number()), toInt16(number()), toInt16(number())}}; }

    UDim udim()
    {
        double scale = number();
        return UDim::from(scale, number());
    }

    /// Null when the enum has no such item.
    const EnumItem* item(std::string_view enumName)
    {
        const Enum* type = findEnum(enumName);
        int value = integer();
        return type ? type->find(value) : nullptr;
    }

private:
    Numbers rest;
    bool hasRunOut = false;
};

template<class Keypoint>
std::optional<Value> readSequence(NumberReader& reader)
{
    std::vector<Keypoint> keypoints;
    while (reader.hasMore())
    {
        if constexpr (Keypoint::kSequenceType == Type::ColorSequence)
            keypoints.push_back({reader.single(), reader.color()});
        else
            keypoints.push_back({reader.single(), reader.single(), reader.single()});
    }
    if (keypoints.size() < 2)
        return std::nullopt;
    return sequenceOf<Keypoint>(keypoints);
}

Value readPhysicalProperties(NumberReader& reader)
{
    // Nil stands for those of the part's material.
    if (!reader.hasMore())
        return {};
    PhysicalProperties properties{reader.single(), reader.single(), reader.single(), reader.single(), reader.single()};
    if (reader.hasMore())
        properties.acousticAbsorption = reader.single();
    return toDatum(properties.clamped());
}

std::optional<Value> read(Type type, std::string_view enumName, NumberReader& reader, std::string_view text)
{
    switch (type)
    {
    case Type::Bool:
        return reader.number() != 0;
    case Type::Int32:
    case Type::Int64:
    case Type::Float:
    case Type::Double:
        return roundedFor(type, reader.number());
    case Type::String:
        return std::string(text);
    case Type::EnumItem:
        if (const EnumItem* item = reader.item(enumName))
            return item;
        return std::nullopt;
    case Type::Vector3:
        return reader.vector3();
    case Type::Axes:
        return toDatum(Axes{static_cast<uint8_t>(reader.integer())});
    case Type::BrickColor:
        if (std::optional<BrickColor> color = BrickColor::numbered(reader.number()))
            return toDatum(*color);
        return std::nullopt;
    case Type::CFrame:
        return toDatum(CFrame{reader.vector3(), {reader.vector3(), reader.vector3(), reader.vector3()}});
    case Type::Color3:
        return toDatum(reader.color());
    case Type::ColorSequence:
        return readSequence<ColorSequenceKeypoint>(reader);
    case Type::Content:
        return toDatum(Content{std::string(text)});
    case Type::Faces:
        return toDatum(Faces{static_cast<uint8_t>(reader.integer())});
    case Type::Font:
        if (Font font{std::string(text), reader.item("FontWeight"), reader.item("FontStyle")};
            font.weight && font.style)
            return toDatum(font);
        return std::nullopt;
    case Type::NumberRange:
        return toDatum(NumberRange{reader.single(), reader.single()});
    case Type::NumberSequence:
        return readSequence<NumberSequenceKeypoint>(reader);
    case Type::PhysicalProperties:
        return readPhysicalProperties(reader);
    case Type::Ray:
        return toDatum(Ray{reader.vector3(), reader.vector3()});
    case Type::Rect:
        return toDatum(Rect{reader.vector2(), reader.vector2()});
    case Type::Region3:
        return toDatum(Region3{reader.vector3(), reader.vector3()});
    case Type::Region3int16:
        return toDatum(Region3int16{reader.vector3int16(), reader.vector3int16()});
    case Type::SecurityCapabilities:
        // Which bit of a file stands for which capability is not documented.
        if (reader.number() == 0)
            return toDatum(SecurityCapabilities());
        return std::nullopt;
    case Type::UDim:
        return toDatum(reader.udim());
    case Type::UDim2:
        return toDatum(UDim2{reader.udim(), reader.udim()});
    case Type::Vector2:
        return toDatum(reader.vector2());
    case Type::Vector2int16:
        return toDatum(Vector2int16{{toInt16(reader.number()), toInt16(reader.number())}});
    case Type::Vector3int16:
        return toDatum(reader.vector3int16());
    default:
        return std::nullopt;
    }
}

} // namespace

std::optional<Value> assembleValue(Type type, std::string_view enumName, Numbers numbers, std::string_view text)
{
    NumberReader reader(numbers);
    std::optional<Value> value = read(type, enumName, reader, text);
    return reader.hasFitted() ? value : std::nullopt;
}

std::optional<Value> valueOfDefault(const Member& property, const Default& first)
{
    return assembleValue(property.type, property.typeName, first.numbers, first.text);
}

} // namespace mohs
