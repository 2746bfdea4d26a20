#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace mohs
{

/// Whole ticks, so that sums are exact. Milliseconds and the usual frame rates all divide a second of them.
using Ticks = int64_t;
constexpr Ticks kSecond = 3600000;
constexpr Ticks kMillisecond = kSecond / 1000;
constexpr Ticks kMinute = 60 * kSecond;
constexpr Ticks kHour = 60 * kMinute;
/// Some 3,000 years. Nothing that is due then ever runs, and sums of a few do not overflow.
constexpr Ticks kNever = 100000000000 * kSecond;

/// The Unix time at which simulated time starts: 2026-01-01.
constexpr Ticks kSimulatedEpoch = 1767225600 * kSecond;

constexpr double toSeconds(Ticks ticks)
{
    return static_cast<double>(ticks) / kSecond;
}

/// From 0 to `kNever`.
inline Ticks toTicks(double seconds)
{
    return seconds > 0 ? std::llround(std::min(seconds, toSeconds(kNever)) * kSecond) : 0;
}

} // namespace mohs
