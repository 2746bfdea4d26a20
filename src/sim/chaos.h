#pragma once

#include "sim/choices.h"
#include "vm/ticks.h"

#include <array>

namespace mohs
{

enum class Mishap : uint8_t
{
    Throttle,
    Error,
    Landed,
    Latency,
    Drop,
    MessagingError,
    Crash,
    Shutdown,
};

/// As `universe:chaos` and replays name them.
constexpr std::array<std::string_view, 8> kMishapNames = {
    "throttle", "error", "landed", "latency", "drop", "messagingError", "crash", "shutdown"
};

/// Turns choices into delays, orders and faults. Each seed has a mix of its own, in which some kinds of fault are
/// absent and others frequent, since a bug often needs several of one kind and none of another.
class Chaos
{
public:
    using Rates = std::array<double, kMishapNames.size()>;

    /// Unless `variesTiming`, delays and orders stay plain.
    Chaos(Choices& choices, bool variesTiming);

    void begin(const Rates& rates);
    void calm();
    [[nodiscard]] bool isCalm() const { return hasCalmed; }

    /// Zero, or else what `draw` gives, which says how it strikes and is from 1 to `most`.
    template<typename Draw>
    int64_t strike(const ChoicePoint& point, Mishap mishap, int64_t most, const Draw& draw)
    {
        auto index = static_cast<size_t>(mishap);
        auto perhaps = [&](RandomStream& random)
        { return random.unit() < rates[index] ? static_cast<int64_t>(draw(random)) : 0; };
        return rates[index] > 0 ? choices.decide(point, kMishapNames[index], most, perhaps) : 0;
    }

    bool strikes(const ChoicePoint& point, Mishap mishap);

    /// How long the `leg`th journey of a call or message takes.
    Ticks delay(const ChoicePoint& point, int leg, Ticks plain);
    /// Any number below `bound`, for what Roblox leaves open. Zero is the plain one.
    int64_t vary(const ChoicePoint& point, std::string_view what, int64_t bound);

private:
    Choices& choices;
    const bool variesTiming;
    bool hasCalmed = false;
    Rates rates{};
    Rates emphasis{};
    double pace = 1;
    double tailChance = 0;
};

} // namespace mohs
