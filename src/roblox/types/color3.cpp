#include "roblox/types/color.h"

#include "roblox/types/binding.h"
#include "roblox/types/families.h"
#include "roblox/types/vector3.h"

#include <algorithm>
#include <charconv>

namespace mohs
{

Color3 Color3::lerp(const Color3& goal, float alpha) const
{
    return {mix(r, goal.r, alpha), mix(g, goal.g, alpha), mix(b, goal.b, alpha)};
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

int create(lua_State* L)
{
    return result(L, Color3{floatOrZero(L, 1), floatOrZero(L, 2), floatOrZero(L, 3)});
}

int fromRgb(lua_State* L)
{
    return result(L, Color3::fromRgb(floatOrZero(L, 1), floatOrZero(L, 2), floatOrZero(L, 3)));
}

Color3 fromHsv(float hue, float saturation, float value)
{
    float sixths = (hue - std::floor(hue)) * 6;
    float within = sixths - std::floor(sixths);
    float least = value * (1 - saturation);
    float falling = value * (1 - saturation * within);
    float rising = value * (1 - saturation * (1 - within));
    switch (toInt32(sixths))
    {
    case 1:
        return {falling, value, least};
    case 2:
        return {least, value, rising};
    case 3:
        return {least, falling, value};
    case 4:
        return {rising, least, value};
    case 5:
        return {value, least, falling};
    default:
        return {value, rising, least};
    }
}

int fromHex(lua_State* L)
{
    std::string_view digits = checkText(L, 1);
    if (digits.starts_with('#'))
        digits.remove_prefix(1);
    uint32_t bits = 0;
    const char* start = digits.data();
    const char* end = start + digits.size();
    if ((digits.size() != 3 && digits.size() != 6) || std::from_chars(start, end, bits, 16).ptr != end)
        raise(L, "Unable to convert characters to hex value");

    auto channel = [&](int place)
    {
        return static_cast<float>(
            digits.size() == 3 ? ((bits >> (place * 4)) & 0xF) * 0x11 : (bits >> (place * 8)) & 0xFF
        );
    };
    return result(L, Color3::fromRgb(channel(2), channel(1), channel(0)));
}

/// From 0 to 1. A grey has 0, and a pure red 1, as in the reference's example.
float hueOf(const Color3& color, float most, float spread)
{
    auto [r, g, b] = color;
    if (spread == 0)
        return 0;
    if (most == r)
        return ((g - b) / spread + (g <= b ? 6.0F : 0.0F)) / 6;
    if (most == g)
        return ((b - r) / spread + 2) / 6;
    return ((r - g) / spread + 4) / 6;
}

int toHsv(lua_State* L)
{
    auto color = check<Color3>(L, 1);
    auto [least, most] = std::minmax({color.r, color.g, color.b});
    float spread = most - least;
    return results(L, {hueOf(color, most, spread), most == 0 ? 0 : spread / most, most});
}

std::string toHex(const Color3& color)
{
    auto byteOf = [](float channel) { return channel > 0 ? std::lround(std::min(channel, 1.0F) * 255) : 0; };
    return format("{:02x}{:02x}{:02x}", byteOf(color.r), byteOf(color.g), byteOf(color.b));
}

std::string text(const Color3& color)
{
    return format("{}, {}, {}", brief(color.r), brief(color.g), brief(color.b));
}

constexpr DataType kColor3 = {
    .type = Type::Color3,
    .constructors =
        {
            {"new", create},
            {"fromRGB", fromRgb},
            {"fromHSV", bound<fromHsv>},
            {"fromHex", fromHex},
            {"toHSV", toHsv},
        },
    .fields =
        {
            field<&Color3::r>("R"),
            field<&Color3::g>("G"),
            field<&Color3::b>("B"),
            field<&Color3::r>("r"),
            field<&Color3::g>("g"),
            field<&Color3::b>("b"),
        },
    .methods =
        {
            {"Lerp", bound<&Color3::lerp>},
            {"ToHSV", toHsv},
            {"ToHex", bound<toHex>},
            {"lerp", bound<&Color3::lerp>},
        },
    .metamethods = {{"__eq", equal<Color3>}, {"__tostring", bound<text>}},
};

} // namespace

void openColor3(lua_State* L)
{
    open(L, kColor3);
}

} // namespace mohs::binding
