#pragma once

#include "results/timeline.h"
#include "vm/ticks.h"

#include <deque>

namespace mohs
{

/// What has happened in a universe. Its digest is always kept, and the moments themselves only on request.
class History
{
public:
    static constexpr size_t kMaxMoments = 2000;

    /// `value` is the stored text that was read or written, if any. Returns the moment for the caller to fill in, or
    /// null when none is kept.
    Moment* add(Ticks time, std::string_view lane, std::string_view what, std::string_view value = {});

    bool keepsMoments = false;
    uint64_t digest = 0;
    /// The latest ones.
    std::deque<Moment> moments;
    size_t droppedMoments = 0;
};

/// A stored value in a few words. Empty text stands for none, here and below.
std::string describeValue(std::string_view json);
/// Such as `coins: 1 → 2`.
std::string describeChange(std::string_view before, std::string_view after);

} // namespace mohs
