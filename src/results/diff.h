#pragma once

#include "platform/text.h"

namespace mohs
{

struct DiffLine
{
    enum Kind : uint8_t
    {
        Same,
        Removed,
        Added,
        /// Stands for lines that were left out; the text says how many.
        Gap,
    };

    Kind kind;
    std::string text;
};

/// An edit script from `before` to `after` by Myers' algorithm. It is a shortest one unless that needs more than
/// `maxEdits` edits; then the rest is paired line by line, which keeps the cost linear.
std::vector<DiffLine> diffLines(const Strings& before, const Strings& after, size_t maxEdits = 1000);

/// Compares two values as the framework writes them: a line per field, changes with a little context around them.
std::vector<DiffLine> diffValues(std::string_view expected, std::string_view received);

/// Lines prefixed with `- `, `+ ` or two spaces.
std::string diffText(const std::vector<DiffLine>& lines);

/// Spreads a value over a line per field, and a string over its own lines.
Strings layOutValue(std::string_view value);

} // namespace mohs
