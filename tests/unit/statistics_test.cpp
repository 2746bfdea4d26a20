#include "results/statistics.h"

#include "support.h"

#include <numeric>

namespace mohs
{

// The ranks are those of published tables for the sign test, at 5% on two sides.
TEST(Statistics, MedianIntervalHasTheTabulatedRanks)
{
    for (auto [count, rank] : {std::pair(6, 1), {9, 2}, {10, 2}, {20, 6}, {30, 10}, {50, 18}, {100, 40}, {1000, 469}})
    {
        std::vector<double> values(static_cast<size_t>(count));
        std::iota(values.rbegin(), values.rend(), 1);
        Estimate median = estimateMedian(values);
        EXPECT_THAT(median, testing::FieldsAre((count + 1) / 2.0, rank, count + 1 - rank, true));
    }
    EXPECT_FALSE(estimateMedian({1, 2, 3, 4, 5}).isConfident);
}

TEST(Statistics, IntervalHoldsItsMedianAndHistogramHoldsEverySample)
{
    checkProperty(
        []
        {
            auto drawn = *rc::gen::nonEmpty<std::vector<uint16_t>>();
            std::vector<double> samples(drawn.begin(), drawn.end());
            Distribution shape = describeSamples(samples);
            RC_ASSERT(shape.min <= shape.median.low && shape.median.low <= shape.median.value);
            RC_ASSERT(shape.median.value <= shape.median.high && shape.median.high <= shape.max);
            std::vector<size_t> counts = histogram(samples, shape.lowFence, shape.highFence, 7);
            RC_ASSERT(std::reduce(counts.begin(), counts.end()) == samples.size());
        }
    );
}

} // namespace mohs
