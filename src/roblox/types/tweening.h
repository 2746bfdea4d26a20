#pragma once

#include "roblox/value.h"

namespace mohs
{

/// Nothing when the two differ in type, or TweenService cannot tween it. A boolean or an enum's item changes halfway.
/// A number is the caller's to round for its property.
std::optional<Value> interpolate(const Value& from, const Value& to, double alpha);

/// As `TweenService:GetValue`: `alpha` is clamped, and the ends give exactly 0 and 1.
double ease(double alpha, const EnumItem& style, const EnumItem& direction);

} // namespace mohs
