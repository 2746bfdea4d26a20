#pragma once

#include "roblox/types/color.h"
#include "roblox/value.h"

#include <span>

namespace mohs
{

struct NumberRange
{
    static constexpr Type kType = Type::NumberRange;

    float min = 0;
    float max = 0;

    bool operator==(const NumberRange& other) const = default;
};

struct NumberSequenceKeypoint
{
    static constexpr Type kType = Type::NumberSequenceKeypoint;
    static constexpr Type kSequenceType = Type::NumberSequence;

    float time = 0;
    float value = 0;
    float envelope = 0;

    bool operator==(const NumberSequenceKeypoint& other) const = default;
};

struct ColorSequenceKeypoint
{
    static constexpr Type kType = Type::ColorSequenceKeypoint;
    static constexpr Type kSequenceType = Type::ColorSequence;

    float time = 0;
    Color3 value;

    bool operator==(const ColorSequenceKeypoint& other) const = default;
};

/// A sequence's bytes are those of its keypoints.
template<class Keypoint>
Datum sequenceOf(std::span<const Keypoint> keypoints)
{
    return {Keypoint::kSequenceType, {reinterpret_cast<const char*>(keypoints.data()), keypoints.size_bytes()}};
}

} // namespace mohs
