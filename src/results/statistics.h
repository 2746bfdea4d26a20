#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace mohs
{

/// A value with its 95% confidence interval.
struct Estimate
{
    double value = 0;
    double low = 0;
    double high = 0;
    /// False with fewer than six values: even their whole range is then less sure than 95%.
    bool isConfident = false;
};

/// The interval comes from order statistics, so it assumes nothing of the distribution. `values` must not be empty.
Estimate estimateMedian(std::vector<double> values);

struct Distribution
{
    Estimate median;
    double min = 0;
    double max = 0;
    /// The interquartile range.
    double spread = 0;
    /// Tukey's fences: one and a half spreads beyond the quartiles.
    double lowFence = 0;
    double highFence = 0;
    size_t outliers = 0;
};

Distribution describeSamples(std::vector<double> samples);

/// Counts in equal bins from `low` to `high`. Samples outside go to the bins at the ends.
std::vector<size_t> histogram(const std::vector<double>& samples, double low, double high, size_t bins);

/// `now / before`, of nanoseconds. Less than one is below what can be measured, and counts as one.
double timeRatio(double now, double before);

/// For medians that were measured apart: the widest ratio that their intervals allow.
Estimate ratioOfEstimates(const Estimate& now, const Estimate& before);

} // namespace mohs
