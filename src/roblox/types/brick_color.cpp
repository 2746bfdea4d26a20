#include "roblox/types/color.h"

#include "roblox/types/binding.h"
#include "roblox/types/brick_color_table.h"
#include "roblox/types/families.h"
#include "vm/luau_internals.h"
#include "vm/random_stream.h"

#include <algorithm>

namespace mohs
{

namespace
{

const BrickColorRow* findRow(double number)
{
    const auto* row = std::ranges::lower_bound(kBrickColors, number, {}, &BrickColorRow::number);
    return row != kBrickColors.end() && row->number == number ? row : nullptr;
}

Color3 colorOf(const BrickColorRow& row)
{
    return Color3::fromRgb(row.red, row.green, row.blue);
}

} // namespace

std::optional<BrickColor> BrickColor::numbered(double number)
{
    if (const BrickColorRow* row = findRow(std::trunc(number)))
        return BrickColor{row->number};
    return std::nullopt;
}

std::optional<BrickColor> BrickColor::named(std::string_view name)
{
    const auto* row = std::ranges::find(kBrickColors, name, &BrickColorRow::name);
    if (row == kBrickColors.end())
        return std::nullopt;
    return BrickColor{row->number};
}

BrickColor BrickColor::nearest(const Color3& color)
{
    BrickColor best;
    float leastDistance = INFINITY;
    for (const BrickColorRow& row : kBrickColors)
    {
        Color3 other = colorOf(row);
        float distance = std::abs(other.r - color.r) + std::abs(other.g - color.g) + std::abs(other.b - color.b);
        if (distance < leastDistance)
        {
            leastDistance = distance;
            best.number = row.number;
        }
    }
    return best;
}

Color3 BrickColor::color() const
{
    return colorOf(*findRow(number));
}

std::string_view BrickColor::name() const
{
    return findRow(number)->name;
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

int create(lua_State* L)
{
    if (lua_gettop(L) >= 3)
        return result(L, BrickColor::nearest({floatOrZero(L, 1), floatOrZero(L, 2), floatOrZero(L, 3)}));
    switch (lua_type(L, 1))
    {
    case LUA_TNONE:
        return result(L, BrickColor());
    case LUA_TNUMBER:
        return result(L, BrickColor::numbered(lua_tonumber(L, 1)).value_or(BrickColor()));
    case LUA_TSTRING:
        return result(L, BrickColor::named(checkText(L, 1)).value_or(BrickColor()));
    default:
        return bound<BrickColor::nearest>(L);
    }
}

int fromPalette(lua_State* L)
{
    int32_t index = toInt32(luaL_checknumber(L, 1));
    if (index < 0 || index >= std::ssize(kBrickColorPalette))
        raise(L, format("palette index out of bounds ({})", index));
    return result(L, BrickColor{kBrickColorPalette[index]});
}

/// It draws on `math.random`, so that a run's seed decides it.
int pickAtRandom(lua_State* L)
{
    uint64_t& state = internals::randomState(L);
    RandomStream stream{state};
    BrickColor picked{kBrickColorPalette[stream.below(kBrickColorPalette.size())]};
    state = stream.state;
    return result(L, picked);
}

template<int32_t Number>
int preset(lua_State* L)
{
    return result(L, BrickColor{Number});
}

template<float Color3::* Channel>
float channel(const BrickColor& brick)
{
    return brick.color().*Channel;
}

constexpr DataType kBrickColor = {
    .type = Type::BrickColor,
    .constructors =
        {
            {"new", create},
            {"palette", fromPalette},
            {"random", pickAtRandom},
            {"White", preset<1>},
            {"Gray", preset<194>},
            {"DarkGray", preset<199>},
            {"Black", preset<26>},
            {"Red", preset<21>},
            {"Yellow", preset<24>},
            {"Green", preset<28>},
            {"Blue", preset<23>},
            {"New", create},
            {"Random", pickAtRandom},
        },
    .fields =
        {
            field<&BrickColor::color>("Color"),
            field<&BrickColor::name>("Name"),
            field<&BrickColor::number>("Number"),
            field<channel<&Color3::r>>("r"),
            field<channel<&Color3::g>>("g"),
            field<channel<&Color3::b>>("b"),
        },
    .metamethods = {{"__eq", equal<BrickColor>}, {"__tostring", bound<&BrickColor::name>}},
};

} // namespace

void openBrickColor(lua_State* L)
{
    open(L, kBrickColor);
}

} // namespace mohs::binding
