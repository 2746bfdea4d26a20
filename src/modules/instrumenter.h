#pragma once

#include "platform/text.h"

namespace mohs
{

/// A source in which each statement first calls `__mohsHit(counter)`. Every line keeps its number.
struct Instrumented
{
    struct Counter
    {
        int line;
        /// Where the function that this statement opens is defined, or 0.
        int functionLine;
    };

    std::string source;
    /// Numbered from `firstCounter`.
    std::vector<Counter> counters;
};

Instrumented instrument(std::string_view source, size_t firstCounter);

} // namespace mohs
