#pragma once

#include "vm/ticks.h"

#include <algorithm>
#include <vector>

namespace mohs
{

/// The highest that a count has been lately.
class Peak
{
public:
    void set(Ticks now, size_t count)
    {
        while (!past.empty() && past.back().count <= current)
            past.pop_back();
        past.push_back({current, now});
        current = count;
    }

    [[nodiscard]] size_t since(Ticks start) const
    {
        auto first = std::ranges::upper_bound(past, start, {}, &Level::until);
        return first == past.end() ? current : std::max(first->count, current);
    }

private:
    struct Level
    {
        size_t count;
        Ticks until;
    };

    /// Each is lower than the one before.
    std::vector<Level> past;
    size_t current = 0;
};

} // namespace mohs
