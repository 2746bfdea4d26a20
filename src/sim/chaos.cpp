#include "sim/chaos.h"

#include "platform/hash.h"

namespace mohs
{

namespace
{

/// The longest that one journey takes without the fault `latency`.
constexpr double kLongestTailMs = 5000;
/// Even a seed that stresses a fault lets calls through.
constexpr double kHighestRaisedRate = 0.6;

template<size_t Count>
double pick(RandomStream& random, const std::array<double, Count>& values)
{
    return values[random.below(Count)];
}

} // namespace

Chaos::Chaos(Choices& choices, bool variesTiming)
    : choices(choices)
    , variesTiming(variesTiming)
{
    RandomStream random{RandomStream::mix(choices.seed, stableHash("mix"))};
    for (double& factor : emphasis)
        factor = variesTiming ? pick(random, std::array{0.0, 0.5, 1.0, 1.0, 2.5}) : 1;
    pace = pick(random, std::array{0.4, 1.0, 2.0, 6.0});
    tailChance = pick(random, std::array{0.0, 0.02, 0.06, 0.2});
}

void Chaos::begin(const Rates& wanted)
{
    hasCalmed = false;
    for (size_t i = 0; i < rates.size(); ++i)
        rates[i] = wanted[i] >= 1 ? 1 : std::min(wanted[i] * emphasis[i], std::max(wanted[i], kHighestRaisedRate));
}

void Chaos::calm()
{
    hasCalmed = true;
    rates = {};
}

bool Chaos::strikes(const ChoicePoint& point, Mishap mishap)
{
    return strike(point, mishap, 1, [](RandomStream& /*random*/) { return 1; }) != 0;
}

Ticks Chaos::delay(const ChoicePoint& point, int leg, Ticks plain)
{
    if (!variesTiming)
        return plain;

    // Only sums and products, whose results are the same on every system.
    double usualMs = std::max(toSeconds(plain) * 1000, 1.0) * pace;
    auto draw = [&](RandomStream& random)
    {
        double share = random.unit();
        bool isTail = !hasCalmed && random.unit() < tailChance;
        return 1 +
               (isTail ? usualMs + (share * share * share * kLongestTailMs) : usualMs * (0.2 + (share * share * 2.4)));
    };
    auto most = static_cast<int64_t>(1 + (usualMs * 2.6) + (hasCalmed ? 0 : kLongestTailMs));
    int64_t milliseconds = choices.decide(point, "delay " + std::to_string(leg), most, draw);
    return milliseconds ? milliseconds * kMillisecond : plain;
}

int64_t Chaos::vary(const ChoicePoint& point, std::string_view what, int64_t bound)
{
    auto draw = [&](RandomStream& random) { return random.below(static_cast<uint64_t>(bound)); };
    return variesTiming ? choices.decide(point, what, bound - 1, draw) : 0;
}

} // namespace mohs
