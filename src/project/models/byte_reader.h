#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace mohs
{

/// Takes little-endian values from the front of some bytes. Once it has failed, it gives zeros and empty texts.
class ByteReader
{
public:
    explicit ByteReader(std::string_view bytes)
        : rest(bytes)
    {
    }

    [[nodiscard]] bool hasFailed() const { return failed; }
    [[nodiscard]] std::string_view remaining() const { return rest; }

    void fail()
    {
        failed = true;
        rest = {};
    }

    std::string_view take(uint64_t count)
    {
        if (count > rest.size())
        {
            fail();
            return {};
        }
        std::string_view taken = rest.substr(0, count);
        rest.remove_prefix(count);
        return taken;
    }

    uint8_t u8() { return integer<uint8_t>(); }
    uint16_t u16() { return integer<uint16_t>(); }
    uint32_t u32() { return integer<uint32_t>(); }
    // These give a double, as a `SavedValue` holds its numbers.
    double i16() { return static_cast<int16_t>(u16()); }
    double i32() { return static_cast<int32_t>(u32()); }
    double f32() { return std::bit_cast<float>(u32()); }
    double f64() { return std::bit_cast<double>(integer<uint64_t>()); }
    /// With its length before it.
    std::string_view text() { return take(u32()); }

    void appendFloats(std::vector<double>& numbers, size_t count)
    {
        for (size_t i = 0; i < count; ++i)
            numbers.push_back(f32());
    }

    /// Appends the nine numbers of a CFrame's rotation, row by row.
    void appendRotation(std::vector<double>& numbers);

private:
    template<class T>
    T integer()
    {
        std::string_view bytes = take(sizeof(T));
        uint64_t value = 0;
        for (size_t i = 0; i < bytes.size(); ++i)
            value |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
        return static_cast<T>(value);
    }

    std::string_view rest;
    bool failed = false;
};

} // namespace mohs
