#include "roblox/types/tweening.h"

#include "roblox/types/cframe.h"
#include "roblox/types/color.h"
#include "roblox/types/datum.h"
#include "roblox/types/int16_vectors.h"
#include "roblox/types/udim.h"
#include "roblox/types/vector2.h"

#include <numbers>

namespace mohs
{

namespace
{

using std::numbers::pi;

template<class T>
Value lerpAs(const Datum& from, const Datum& to, float alpha)
{
    return toDatum(fromDatum<T>(from).lerp(fromDatum<T>(to), alpha));
}

Rect lerpRect(const Rect& from, const Rect& to, float alpha)
{
    return Rect::between(from.min.lerp(to.min, alpha), from.max.lerp(to.max, alpha));
}

Vector2int16 lerpInt16(const Vector2int16& from, const Vector2int16& to, float alpha)
{
    return {{toInt16(mix(from.parts[0], to.parts[0], alpha)), toInt16(mix(from.parts[1], to.parts[1], alpha))}};
}

std::optional<Value> interpolateDatum(const Datum& from, const Datum& to, float alpha)
{
    if (from.type != to.type)
        return std::nullopt;
    switch (from.type)
    {
    case Type::CFrame:
        return lerpAs<CFrame>(from, to, alpha);
    case Type::Color3:
        return lerpAs<Color3>(from, to, alpha);
    case Type::UDim:
        return lerpAs<UDim>(from, to, alpha);
    case Type::UDim2:
        return lerpAs<UDim2>(from, to, alpha);
    case Type::Vector2:
        return lerpAs<Vector2>(from, to, alpha);
    case Type::Rect:
        return toDatum(lerpRect(fromDatum<Rect>(from), fromDatum<Rect>(to), alpha));
    case Type::Vector2int16:
        return toDatum(lerpInt16(fromDatum<Vector2int16>(from), fromDatum<Vector2int16>(to), alpha));
    default:
        return std::nullopt;
    }
}

/// A fall and three bounces, each a quarter as high as the one before.
double bounceOut(double alpha)
{
    double time = alpha * 2.75;
    auto arc = [&](double peakTime, double height) { return ((time - peakTime) * (time - peakTime)) + 1 - height; };
    if (time < 1)
        return arc(0, 1);
    if (time < 2)
        return arc(1.5, 1.0 / 4);
    if (time < 2.5)
        return arc(2.25, 1.0 / 16);
    return arc(2.625, 1.0 / 64);
}

/// Robert Penner's curves. Roblox's reference draws them, and gives no formulas.
double easeIn(double alpha, std::string_view style)
{
    constexpr double kBackOvershoot = 1.70158;
    constexpr double kElasticPeriod = 0.3;

    if (style == "Quad")
        return alpha * alpha;
    if (style == "Cubic")
        return std::pow(alpha, 3);
    if (style == "Quart")
        return std::pow(alpha, 4);
    if (style == "Quint")
        return std::pow(alpha, 5);
    if (style == "Sine")
        return 1 - std::cos(alpha * pi / 2);
    if (style == "Circular")
        return 1 - std::sqrt(1 - (alpha * alpha));
    if (style == "Exponential")
        return std::exp2(10 * (alpha - 1));
    if (style == "Back")
        return alpha * alpha * (alpha + kBackOvershoot * (alpha - 1));
    if (style == "Elastic")
        return std::exp2(10 * (alpha - 1)) * std::cos((alpha - 1) * 2 * pi / kElasticPeriod);
    if (style == "Bounce")
        return 1 - bounceOut(1 - alpha);
    return alpha;
}

} // namespace

std::optional<Value> interpolate(const Value& from, const Value& to, double alpha)
{
    if (from.index() != to.index())
        return std::nullopt;
    if (const auto* number = std::get_if<double>(&from))
        return alpha == 1 ? std::get<double>(to) : *number + ((std::get<double>(to) - *number) * alpha);
    if (const auto* vector = std::get_if<Vector3>(&from))
        return mix(*vector, std::get<Vector3>(to), static_cast<float>(alpha));
    if (const auto* datum = std::get_if<Datum>(&from))
        return interpolateDatum(*datum, std::get<Datum>(to), static_cast<float>(alpha));
    if (std::holds_alternative<bool>(from) || std::holds_alternative<const EnumItem*>(from))
        return alpha < 0.5 ? from : to;
    return std::nullopt;
}

double ease(double alpha, const EnumItem& style, const EnumItem& direction)
{
    if (alpha <= 0)
        return 0;
    if (alpha >= 1)
        return 1;
    if (style.name == "Linear" || direction.name == "In")
        return easeIn(alpha, style.name);
    if (direction.name == "Out")
        return 1 - easeIn(1 - alpha, style.name);
    if (alpha < 0.5)
        return easeIn(alpha * 2, style.name) / 2;
    return 1 - (easeIn(2 - (alpha * 2), style.name) / 2);
}

} // namespace mohs
