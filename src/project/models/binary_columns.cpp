#include "project/models/binary_columns.h"

#include <algorithm>

namespace mohs
{

namespace
{

using Column = std::unique_ptr<SavedColumn>;

/// Big-endian integers of one width: all their first bytes, then all their second, and so on.
class Interleaved
{
public:
    Interleaved(ByteReader& reader, size_t rows, size_t width = 4)
        : bytes(reader.take(uint64_t{rows} * width))
        , rows(rows)
    {
    }

    [[nodiscard]] uint64_t bits(size_t row) const
    {
        uint64_t value = 0;
        for (size_t at = row; at < bytes.size(); at += rows)
            value = (value << 8) | static_cast<uint8_t>(bytes[at]);
        return value;
    }

    // In these two, the sign is the lowest bit.
    [[nodiscard]] int64_t integer(size_t row) const
    {
        uint64_t value = bits(row);
        return static_cast<int64_t>((value >> 1) ^ (0 - (value & 1)));
    }
    [[nodiscard]] double real(size_t row) const
    {
        return std::bit_cast<float>(std::rotr(static_cast<uint32_t>(bits(row)), 1));
    }

private:
    std::string_view bytes;
    size_t rows;
};

template<class Decode>
class DecodedColumn final : public SavedColumn
{
public:
    explicit DecodedColumn(Decode decode)
        : decode(std::move(decode))
    {
    }

    [[nodiscard]] SavedValue at(size_t row) const override { return decode(row); }

private:
    Decode decode;
};

template<class Decode>
Column decodedBy(Decode decode)
{
    return std::make_unique<DecodedColumn<Decode>>(std::move(decode));
}

/// Values that follow one another, and may differ in length.
class Sequential
{
public:
    /// Appends to the value's numbers, or sets its text.
    using Read = void (*)(ByteReader& reader, SavedValue& value);

    Sequential(ByteReader& reader, size_t rows, Read read)
        : bytes(reader.remaining())
        , read(read)
    {
        starts.reserve(std::min(rows, bytes.size()));
        SavedValue scratch;
        while (starts.size() < rows && !reader.hasFailed())
        {
            starts.push_back(static_cast<uint32_t>(bytes.size() - reader.remaining().size()));
            scratch.numbers.clear();
            read(reader, scratch);
        }
    }

    void readInto(SavedValue& value, size_t row) const
    {
        ByteReader reader(bytes.substr(starts[row]));
        read(reader, value);
    }

private:
    std::string_view bytes;
    Read read;
    std::vector<uint32_t> starts;
};

Column sequential(ByteReader& reader, size_t rows, SavedType type, Sequential::Read read)
{
    return decodedBy(
        [values = Sequential(reader, rows, read), type](size_t row)
        {
            SavedValue value{type};
            values.readInto(value, row);
            return value;
        }
    );
}

void readText(ByteReader& reader, SavedValue& value)
{
    value.text = reader.text();
}

void readDouble(ByteReader& reader, SavedValue& value)
{
    value.numbers.push_back(reader.f64());
}

template<size_t Count>
void readFloats(ByteReader& reader, SavedValue& value)
{
    reader.appendFloats(value.numbers, Count);
}

template<size_t Count>
void readShorts(ByteReader& reader, SavedValue& value)
{
    for (size_t i = 0; i < Count; ++i)
        value.numbers.push_back(reader.i16());
}

/// A colour's keypoint ends in an envelope that means nothing.
template<size_t Used, size_t Unused>
void readKeypoints(ByteReader& reader, SavedValue& value)
{
    for (uint32_t left = reader.u32(); left > 0 && !reader.hasFailed(); --left)
    {
        reader.appendFloats(value.numbers, Used);
        reader.take(Unused * sizeof(float));
    }
}

void readPhysicalProperties(ByteReader& reader, SavedValue& value)
{
    uint8_t flags = reader.u8();
    bool isCustom = (flags & 1) != 0;
    bool hasAcoustics = (flags & 2) != 0;
    if (isCustom)
        reader.appendFloats(value.numbers, hasAcoustics ? 6 : 5);
}

void readFont(ByteReader& reader, SavedValue& value)
{
    value.text = reader.text();
    value.numbers = {reader.i16(), static_cast<double>(reader.u8())};
    // The face that Studio had cached, which no script sees.
    reader.text();
}

void readRotation(ByteReader& reader, SavedValue& value)
{
    reader.appendRotation(value.numbers);
}

enum class Field : uint8_t
{
    Byte,
    /// From 0 to 255, for 0 to 1.
    Channel,
    Unsigned,
    Int32,
    Int64,
    Float,
};

size_t widthOf(Field field)
{
    if (field == Field::Byte || field == Field::Channel)
        return 1;
    return field == Field::Int64 ? 8 : 4;
}

double numberOf(Field field, const Interleaved& array, size_t row)
{
    if (field == Field::Float)
        return array.real(row);
    if (field == Field::Int32 || field == Field::Int64)
        return static_cast<double>(array.integer(row));
    return static_cast<double>(array.bits(row)) / (field == Field::Channel ? 255 : 1);
}

/// An interleaved array for each of a type's fields.
Column fields(ByteReader& reader, size_t rows, SavedType type, std::initializer_list<Field> layout)
{
    std::vector<std::pair<Field, Interleaved>> arrays;
    for (Field field : layout)
        arrays.emplace_back(field, Interleaved(reader, rows, widthOf(field)));
    return decodedBy(
        [arrays = std::move(arrays), type](size_t row)
        {
            SavedValue value{type};
            value.numbers.reserve(arrays.size());
            for (const auto& [field, array] : arrays)
                value.numbers.push_back(numberOf(field, array, row));
            // Both scales come before both offsets.
            if (type == SavedType::UDim2)
                std::swap(value.numbers[1], value.numbers[2]);
            return value;
        }
    );
}

Column frames(ByteReader& reader, size_t rows)
{
    Sequential rotations(reader, rows, readRotation);
    Column positions = fields(reader, rows, SavedType::CFrame, {Field::Float, Field::Float, Field::Float});
    return decodedBy(
        [rotations = std::move(rotations), positions = std::move(positions)](size_t row)
        {
            SavedValue value = positions->at(row);
            rotations.readInto(value, row);
            return value;
        }
    );
}

/// The frames, and then whether each is there. Each of the two starts with the id of its type.
Column optionalFrames(ByteReader& reader, size_t rows)
{
    reader.u8();
    Column all = frames(reader, rows);
    reader.u8();
    std::string_view isThere = reader.take(rows);
    return decodedBy([all = std::move(all), isThere](size_t row)
                     { return isThere[row] != 0 ? all->at(row) : SavedValue(); });
}

Column references(ByteReader& reader, size_t rows, const BinaryIndex& index)
{
    std::vector<const PlaceNode*> targets;
    for (int32_t referent : readReferents(reader, rows))
        targets.push_back(index.find(referent));
    return decodedBy([targets = std::move(targets)](size_t row)
                     { return SavedValue{.type = SavedType::Reference, .target = targets[row]}; });
}

/// A text that is nothing stands for a value that Mohs does not read.
Column texts(std::vector<std::optional<std::string_view>> all)
{
    return decodedBy(
        [all = std::move(all)](size_t row)
        { return all[row] ? SavedValue{SavedType::String, {}, *all[row]} : SavedValue{SavedType::Unknown}; }
    );
}

Column sharedStrings(ByteReader& reader, size_t rows, const BinaryIndex& index)
{
    Interleaved numbers(reader, rows);
    std::vector<std::optional<std::string_view>> all;
    for (size_t row = 0; row < rows && !reader.hasFailed(); ++row)
    {
        if (uint64_t number = numbers.bits(row); number < index.sharedStrings.size())
            all.emplace_back(index.sharedStrings[number]);
        else
            reader.fail();
    }
    return texts(std::move(all));
}

/// Which kind each is, and then the addresses of those that have one. The third kind is an object.
Column contents(ByteReader& reader, size_t rows)
{
    constexpr int64_t kNone = 0;
    constexpr int64_t kAddress = 1;
    Interleaved kinds(reader, rows);
    int64_t addressesLeft = reader.u32();
    std::vector<std::optional<std::string_view>> all;
    for (size_t row = 0; row < rows && !reader.hasFailed(); ++row)
    {
        std::optional<std::string_view>& text = all.emplace_back();
        if (kinds.integer(row) == kNone)
            text = "";
        else if (kinds.integer(row) == kAddress && --addressesLeft >= 0)
            text = reader.text();
    }
    if (addressesLeft != 0)
        reader.fail();
    return texts(std::move(all));
}

} // namespace

PlaceNode* BinaryIndex::find(int32_t referent) const
{
    auto found = std::ranges::lower_bound(instances, referent, {}, &std::pair<int32_t, PlaceNode*>::first);
    return found != instances.end() && found->first == referent ? found->second : nullptr;
}

std::vector<int32_t> readReferents(ByteReader& reader, size_t count)
{
    Interleaved steps(reader, count);
    std::vector<int32_t> referents(reader.hasFailed() ? 0 : count);
    uint32_t sum = 0;
    for (size_t row = 0; row < referents.size(); ++row)
    {
        sum += static_cast<uint32_t>(steps.integer(row));
        referents[row] = static_cast<int32_t>(sum);
    }
    return referents;
}

std::unique_ptr<SavedColumn> readColumn(ByteReader& reader, size_t rows, const BinaryIndex& index)
{
    using enum Field;
    switch (reader.u8())
    {
    case 0x01:
        return sequential(reader, rows, SavedType::String, readText);
    case 0x02:
        return fields(reader, rows, SavedType::Bool, {Byte});
    case 0x03:
        return fields(reader, rows, SavedType::Number, {Int32});
    case 0x04:
        return fields(reader, rows, SavedType::Number, {Float});
    case 0x05:
        return sequential(reader, rows, SavedType::Number, readDouble);
    case 0x06:
        return fields(reader, rows, SavedType::UDim, {Float, Int32});
    case 0x07:
        return fields(reader, rows, SavedType::UDim2, {Float, Float, Int32, Int32});
    case 0x08:
        return sequential(reader, rows, SavedType::Ray, readFloats<6>);
    case 0x09:
        return fields(reader, rows, SavedType::Faces, {Byte});
    case 0x0A:
        return fields(reader, rows, SavedType::Axes, {Byte});
    case 0x0B:
        return fields(reader, rows, SavedType::BrickColor, {Unsigned});
    case 0x0C:
        return fields(reader, rows, SavedType::Color3, {Float, Float, Float});
    case 0x0D:
        return fields(reader, rows, SavedType::Vector2, {Float, Float});
    case 0x0E:
        return fields(reader, rows, SavedType::Vector3, {Float, Float, Float});
    case 0x10:
        return frames(reader, rows);
    case 0x12:
        return fields(reader, rows, SavedType::EnumItem, {Unsigned});
    case 0x13:
        return references(reader, rows, index);
    case 0x14:
        return sequential(reader, rows, SavedType::Vector3int16, readShorts<3>);
    case 0x15:
        return sequential(reader, rows, SavedType::NumberSequence, readKeypoints<3, 0>);
    case 0x16:
        return sequential(reader, rows, SavedType::ColorSequence, readKeypoints<4, 1>);
    case 0x17:
        return sequential(reader, rows, SavedType::NumberRange, readFloats<2>);
    case 0x18:
        return fields(reader, rows, SavedType::Rect, {Float, Float, Float, Float});
    case 0x19:
        return sequential(reader, rows, SavedType::PhysicalProperties, readPhysicalProperties);
    case 0x1A:
        return fields(reader, rows, SavedType::Color3, {Channel, Channel, Channel});
    case 0x1B:
        return fields(reader, rows, SavedType::Number, {Int64});
    case kSharedStringId:
        return sharedStrings(reader, rows, index);
    case 0x1E:
        return optionalFrames(reader, rows);
    case 0x20:
        return sequential(reader, rows, SavedType::Font, readFont);
    case 0x21:
        return fields(reader, rows, SavedType::SecurityCapabilities, {Int64});
    case 0x22:
        return contents(reader, rows);
    default:
        return fields(reader, rows, SavedType::Unknown, {});
    }
}

} // namespace mohs
