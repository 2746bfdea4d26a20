#pragma once

#include "roblox/value.h"

#include <cmath>

// Arithmetic in single precision, as the engine does it.
namespace mohs
{

inline Vector3 operator+(const Vector3& a, const Vector3& b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

inline Vector3 operator-(const Vector3& a, const Vector3& b)
{
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

inline Vector3 operator-(const Vector3& vector)
{
    return {-vector.x, -vector.y, -vector.z};
}

inline Vector3 operator*(const Vector3& vector, float factor)
{
    return {vector.x * factor, vector.y * factor, vector.z * factor};
}

inline float dot(const Vector3& a, const Vector3& b)
{
    return (a.x * b.x) + (a.y * b.y) + (a.z * b.z);
}

inline Vector3 cross(const Vector3& a, const Vector3& b)
{
    return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}

inline float magnitudeOf(const Vector3& vector)
{
    return std::sqrt(dot(vector, vector));
}

/// Not a number when the vector is zero.
inline Vector3 unitOf(const Vector3& vector)
{
    return vector * (1 / magnitudeOf(vector));
}

/// Exactly `to` when `alpha` is 1, which the formula alone may miss.
inline float mix(float from, float to, float alpha)
{
    return alpha == 1 ? to : from + ((to - from) * alpha);
}

inline Vector3 mix(const Vector3& from, const Vector3& to, float alpha)
{
    return {mix(from.x, to.x, alpha), mix(from.y, to.y, alpha), mix(from.z, to.z, alpha)};
}

/// -1, 0 or 1.
inline float signOf(float number)
{
    return static_cast<float>((number > 0) - (number < 0));
}

/// Of every `FuzzyEq`.
constexpr double kDefaultEpsilon = 1e-5;

/// Part by part, with a tolerance that grows with the size of each of `a`'s.
bool isNear(const Vector3& a, const Vector3& b, double epsilon);

} // namespace mohs
