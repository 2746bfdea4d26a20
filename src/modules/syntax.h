#pragma once

#include "platform/result.h"

#include <Luau/Parser.h>

namespace mohs
{

/// A parsed source file and the memory that its tree lives in.
class Syntax
{
public:
    explicit Syntax(std::string_view source);

    /// The first syntax error, as `name:line: message`.
    [[nodiscard]] Result<> check(std::string_view name) const;

    Luau::Allocator allocator;
    Luau::AstNameTable names;
    Luau::ParseResult parsed;
};

/// The lines that the VM reports for the calls which span `line`, innermost first. One of them may register a test.
std::vector<int> callLinesAround(std::string_view source, int line);
/// The same for a line of what `source` was compiled from. `origins` has that of each line of `source`, or else 0.
std::vector<int> callLinesAround(std::string_view source, int line, const std::vector<int>& origins);

/// The first line, within the call at `callLine` (or anywhere, given 0), where an `expect(...)` has no matcher called.
std::optional<int> findUnfinishedExpect(std::string_view source, int callLine);

} // namespace mohs
