#pragma once

#include "roblox/types/cframe.h"
#include "roblox/types/color.h"
#include "roblox/types/datum.h"
#include "roblox/world.h"

// What the classes of this folder do with values again and again.
namespace mohs
{

/// The value must hold a `T`.
template<FixedSize T>
T as(const Value& value)
{
    return fromDatum<T>(std::get<Datum>(value));
}

/// For a property that is another under an older name.
View sameAs(std::string_view name, std::string_view of);
/// For a BrickColor that shows a Color3.
View brickColorOf(std::string_view name, std::string_view of);

// For a Vector3 that shows a part of a CFrame.
View positionOf(std::string_view name, std::string_view of);
/// In degrees, turning about Y, X and then Z.
View orientationOf(std::string_view name, std::string_view of);
/// In degrees, turning about X, Y and then Z.
View rotationOf(std::string_view name, std::string_view of);
/// `column` is 0, 1 or 2, for X, Y or Z. Setting it turns the others as little as it must.
View axisOf(std::string_view name, std::string_view of, int column);

/// Whether a frame has begun since that moment, so that the engine may have changed things.
bool hasFramePassedSince(const World& world, Ticks moment);
bool isInWorkspace(const Instance& instance);

} // namespace mohs
