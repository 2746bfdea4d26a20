#include "project/models/attributes.h"

#include "project/models/byte_reader.h"

namespace mohs
{

namespace
{

/// The file puts each keypoint's envelope first, and gives one even to a colour.
SavedValue readSequence(ByteReader& reader, SavedType type)
{
    SavedValue value{type};
    for (uint32_t left = reader.u32(); left > 0 && !reader.hasFailed(); --left)
    {
        double envelope = reader.f32();
        reader.appendFloats(value.numbers, type == SavedType::ColorSequence ? 4 : 2);
        if (type == SavedType::NumberSequence)
            value.numbers.push_back(envelope);
    }
    return value;
}

SavedValue readFloats(ByteReader& reader, SavedType type, size_t count)
{
    SavedValue value{type};
    reader.appendFloats(value.numbers, count);
    return value;
}

/// Braces read from left to right.
SavedValue readValue(ByteReader& reader)
{
    switch (reader.u8())
    {
    case 0x02:
        return {SavedType::String, {}, reader.text()};
    case 0x03:
        return {SavedType::Bool, {static_cast<double>(reader.u8())}};
    case 0x04:
        return {SavedType::Number, {reader.i32()}};
    case 0x05:
        return {SavedType::Number, {reader.f32()}};
    case 0x06:
        return {SavedType::Number, {reader.f64()}};
    case 0x09:
        return {SavedType::UDim, {reader.f32(), reader.i32()}};
    case 0x0A:
        return {SavedType::UDim2, {reader.f32(), reader.i32(), reader.f32(), reader.i32()}};
    case 0x0E:
        return {SavedType::BrickColor, {reader.i32()}};
    case 0x0F:
        return readFloats(reader, SavedType::Color3, 3);
    case 0x10:
        return readFloats(reader, SavedType::Vector2, 2);
    case 0x11:
        return readFloats(reader, SavedType::Vector3, 3);
    case 0x14:
    {
        SavedValue frame = readFloats(reader, SavedType::CFrame, 3);
        reader.appendRotation(frame.numbers);
        return frame;
    }
    case 0x15:
    {
        std::string_view enumName = reader.text();
        return {SavedType::EnumItem, {reader.i32()}, enumName};
    }
    case 0x17:
        return readSequence(reader, SavedType::NumberSequence);
    case 0x19:
        return readSequence(reader, SavedType::ColorSequence);
    case 0x1B:
        return readFloats(reader, SavedType::NumberRange, 2);
    case 0x1C:
        return readFloats(reader, SavedType::Rect, 4);
    case 0x21:
    {
        SavedValue font{SavedType::Font, {reader.i16(), static_cast<double>(reader.u8())}, reader.text()};
        // The face that Studio had cached, which no script sees.
        reader.text();
        return font;
    }
    default:
        return {SavedType::Unknown};
    }
}

} // namespace

std::optional<SavedAttributes> readAttributes(std::string_view bytes)
{
    SavedAttributes attributes;
    if (bytes.empty())
        return attributes;
    ByteReader reader(bytes);
    for (uint32_t left = reader.u32(); left > 0 && !reader.hasFailed(); --left)
    {
        std::string_view name = reader.text();
        if (attributes.values.emplace_back(name, readValue(reader)).second.type == SavedType::Unknown)
        {
            attributes.hasOthers = left > 1;
            break;
        }
    }
    return reader.hasFailed() ? std::nullopt : std::optional(std::move(attributes));
}

} // namespace mohs
