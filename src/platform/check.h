#pragma once

#include <cstdio>
#include <cstdlib>

namespace mohs
{

/// Exit 2, since the run cannot be trusted.
[[noreturn]] inline void onBrokenInvariant(const char* what, const char* file, int line)
{
    (void)std::fprintf(stderr, "Error: Mohs cannot go on, for a fault of its own: %s (%s:%d)\n", what, file, line);
    std::_Exit(2);
}

} // namespace mohs

/// For what our own code must ensure, in every build. A user's mistake gets a message instead.
#define MOHS_ASSERT(condition, what) ((condition) ? void() : ::mohs::onBrokenInvariant(what, __FILE__, __LINE__))
