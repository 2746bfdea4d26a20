#pragma once

#include "modules/compiler.h"

namespace mohs
{

class Syntax;

/// A source in which each statement first calls `__mohsHit(counter)`. Every line keeps its number.
struct Instrumented
{
    using Counter = Statement;

    std::string source;
    /// Numbered from `firstCounter`.
    std::vector<Counter> counters;
};

Instrumented instrument(std::string_view source, size_t firstCounter);

/// Returns every statement, and changes the tree so that Luau's compiler counts each one that can run.
std::vector<Statement> prepareForCounting(Syntax& syntax);

} // namespace mohs
