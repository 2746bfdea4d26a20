#include "results/statistics.h"

#include <algorithm>
#include <cmath>

namespace mohs
{

namespace
{

constexpr double kTailChance = 0.025;

double quantile(const std::vector<double>& sorted, double share)
{
    double position = share * static_cast<double>(sorted.size() - 1);
    auto below = static_cast<size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

/// The largest k for which the true median lies below the kth smallest of `count` values with at most that chance.
size_t intervalRank(size_t count)
{
    auto total = static_cast<double>(count);
    double logChance = -total * std::log(2.0);
    double tail = 0;
    for (size_t rank = 0;; ++rank)
    {
        tail += std::exp(logChance);
        if (tail > kTailChance)
            return rank;
        logChance += std::log((total - static_cast<double>(rank)) / static_cast<double>(rank + 1));
    }
}

} // namespace

Estimate estimateMedian(std::vector<double> values)
{
    std::ranges::sort(values);
    size_t rank = intervalRank(values.size());
    size_t inner = std::max<size_t>(rank, 1) - 1;
    return {quantile(values, 0.5), values[inner], values[values.size() - 1 - inner], rank > 0};
}

Distribution describeSamples(std::vector<double> samples)
{
    std::ranges::sort(samples);
    double lower = quantile(samples, 0.25);
    double upper = quantile(samples, 0.75);
    Distribution shape{estimateMedian(samples), samples.front(), samples.back(), upper - lower};
    shape.lowFence = lower - (1.5 * shape.spread);
    shape.highFence = upper + (1.5 * shape.spread);
    for (double sample : samples)
        shape.outliers += sample < shape.lowFence || sample > shape.highFence ? 1 : 0;
    return shape;
}

std::vector<size_t> histogram(const std::vector<double>& samples, double low, double high, size_t bins)
{
    std::vector<size_t> counts(bins);
    for (double sample : samples)
    {
        double share = high > low ? std::clamp((sample - low) / (high - low), 0.0, 1.0) : 0.5;
        ++counts[std::min(static_cast<size_t>(share * static_cast<double>(bins)), bins - 1)];
    }
    return counts;
}

double timeRatio(double now, double before)
{
    return std::max(now, 1.0) / std::max(before, 1.0);
}

Estimate ratioOfEstimates(const Estimate& now, const Estimate& before)
{
    return {
        timeRatio(now.value, before.value),
        timeRatio(now.low, before.high),
        timeRatio(now.high, before.low),
        now.isConfident && before.isConfident
    };
}

} // namespace mohs
