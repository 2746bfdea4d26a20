#include "roblox/types/sequences.h"

#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <algorithm>
#include <cmath>

namespace mohs::binding
{

namespace
{

constexpr int kMostKeypoints = 20;
/// How far the first time may be from 0, and the last from 1.
constexpr float kTimeTolerance = 1e-4F;

/// Roblox ends each number with a space, even the last.
std::string spaced(std::initializer_list<float> numbers)
{
    std::string text;
    for (float number : numbers)
        text += brief(number) + ' ';
    return text;
}

int createRange(lua_State* L)
{
    auto min = argument<float>(L, 1);
    float max = argumentOr(L, 2, min);
    if (min > max)
        raise(L, "NumberRange: invalid range");
    return result(L, NumberRange{min, max});
}

std::string rangeText(const NumberRange& range)
{
    return spaced({range.min, range.max});
}

constexpr DataType kNumberRange = {
    .type = Type::NumberRange,
    .constructors = {{"new", createRange}},
    .fields = {field<&NumberRange::min>("Min"), field<&NumberRange::max>("Max")},
    .metamethods = {{"__eq", equal<NumberRange>}, {"__tostring", bound<rangeText>}},
};

int createNumberKeypoint(lua_State* L)
{
    return result(L, NumberSequenceKeypoint{argument<float>(L, 1), argument<float>(L, 2), argumentOr(L, 3, 0.0F)});
}

std::string numberKeypointText(const NumberSequenceKeypoint& keypoint)
{
    return spaced({keypoint.time, keypoint.value, keypoint.envelope});
}

constexpr DataType kNumberKeypoint = {
    .type = Type::NumberSequenceKeypoint,
    .constructors = {{"new", createNumberKeypoint}},
    .fields =
        {
            field<&NumberSequenceKeypoint::time>("Time"),
            field<&NumberSequenceKeypoint::value>("Value"),
            field<&NumberSequenceKeypoint::envelope>("Envelope"),
        },
    .metamethods = {{"__eq", equal<NumberSequenceKeypoint>}, {"__tostring", bound<numberKeypointText>}},
};

int createColorKeypoint(lua_State* L)
{
    return result(L, ColorSequenceKeypoint{argument<float>(L, 1), check<Color3>(L, 2)});
}

/// The last number is an envelope that scripts cannot set.
std::string colorKeypointText(const ColorSequenceKeypoint& keypoint)
{
    return spaced({keypoint.time, keypoint.value.r, keypoint.value.g, keypoint.value.b, 0});
}

constexpr DataType kColorKeypoint = {
    .type = Type::ColorSequenceKeypoint,
    .constructors = {{"new", createColorKeypoint}},
    .fields = {field<&ColorSequenceKeypoint::time>("Time"), field<&ColorSequenceKeypoint::value>("Value")},
    .metamethods = {{"__eq", equal<ColorSequenceKeypoint>}, {"__tostring", bound<colorKeypointText>}},
};

template<class Keypoint>
std::vector<Keypoint> checkKeypointList(lua_State* L, int index)
{
    const char* name = typeNameOf(Keypoint::kSequenceType);
    int count = lua_objlen(L, index);
    if (count > kMostKeypoints)
        raise(L, format("{}.new(): table is too long.", name));

    std::vector<Keypoint> keypoints;
    for (int position = 1; position <= count; ++position)
    {
        lua_rawgeti(L, index, position);
        const auto* keypoint = userdataAt<Keypoint>(L, -1);
        if (!keypoint)
            raise(L, format("{}.new(): expected '{}' at index {}", name, typeNameOf(Keypoint::kType), position));
        keypoints.push_back(*keypoint);
        lua_pop(L, 1);
    }

    if (count < 2)
        raise(L, format("{}: requires at least 2 keypoints", name));
    if (!std::ranges::is_sorted(keypoints, {}, &Keypoint::time))
        raise(L, format("{}: all keypoints must be ordered by time", name));
    if (!(std::abs(keypoints.front().time) <= kTimeTolerance))
        raise(L, format("{} must start at time=0.0", name));
    if (!(std::abs(keypoints.back().time - 1) <= kTimeTolerance))
        raise(L, format("{} must end at time=1.0", name));
    if constexpr (Keypoint::kType == Type::NumberSequenceKeypoint)
    {
        if (std::ranges::any_of(keypoints, [](const Keypoint& keypoint) { return keypoint.envelope < 0; }))
            raise(L, format("{}: envelope must be non-negative", name));
    }
    return keypoints;
}

template<class Keypoint>
int createSequence(lua_State* L)
{
    if (lua_istable(L, 1))
        return result(L, sequenceOf<Keypoint>(checkKeypointList<Keypoint>(L, 1)));
    auto first = argument<decltype(Keypoint::value)>(L, 1);
    std::array<Keypoint, 2> ends = {{{0, first}, {1, argumentOr(L, 2, first)}}};
    return result(L, sequenceOf<Keypoint>(ends));
}

template<class Keypoint>
std::span<const Keypoint> checkSequence(lua_State* L, int index)
{
    std::string_view bytes = checkBytes(L, index, Keypoint::kSequenceType);
    return {reinterpret_cast<const Keypoint*>(bytes.data()), bytes.size() / sizeof(Keypoint)};
}

template<class Keypoint>
int getKeypoints(lua_State* L)
{
    pushList(L, checkSequence<Keypoint>(L, 1), [&](const Keypoint& keypoint) { push(L, keypoint); });
    return 1;
}

template<class Keypoint>
int equalSequences(lua_State* L)
{
    return result(L, std::ranges::equal(checkSequence<Keypoint>(L, 1), checkSequence<Keypoint>(L, 2)));
}

template<class Keypoint, auto KeypointText>
int sequenceText(lua_State* L)
{
    std::string text;
    for (const Keypoint& keypoint : checkSequence<Keypoint>(L, 1))
        text += KeypointText(keypoint);
    return result(L, text);
}

constexpr DataType kNumberSequence = {
    .type = Type::NumberSequence,
    .constructors = {{"new", createSequence<NumberSequenceKeypoint>}},
    .fields = {{"Keypoints", getKeypoints<NumberSequenceKeypoint>}},
    .metamethods = {
        {"__eq", equalSequences<NumberSequenceKeypoint>},
        {"__tostring", sequenceText<NumberSequenceKeypoint, numberKeypointText>},
    },
};

constexpr DataType kColorSequence = {
    .type = Type::ColorSequence,
    .constructors = {{"new", createSequence<ColorSequenceKeypoint>}},
    .fields = {{"Keypoints", getKeypoints<ColorSequenceKeypoint>}},
    .metamethods = {
        {"__eq", equalSequences<ColorSequenceKeypoint>},
        {"__tostring", sequenceText<ColorSequenceKeypoint, colorKeypointText>},
    },
};

} // namespace

void openSequences(lua_State* L)
{
    open(L, kNumberRange);
    open(L, kNumberKeypoint);
    open(L, kColorKeypoint);
    open(L, kNumberSequence);
    open(L, kColorSequence);
}

} // namespace mohs::binding
