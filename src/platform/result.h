#pragma once

#include "platform/text.h"

#include <tl/expected.hpp>

#include <string>

namespace mohs
{

/// An expected failure, worded for the user: what went wrong, where, and the likely mend.
struct Error
{
    std::string message;
};

template<typename T = void>
using Result = tl::expected<T, Error>;

template<typename... Args>
[[nodiscard]] tl::unexpected<Error> fail(fmt::format_string<const Args&...> pattern, const Args&... args)
{
    return tl::unexpected(Error{format(pattern, args...)});
}

} // namespace mohs

#define MOHS_JOIN_INNER(a, b) a##b
#define MOHS_JOIN(a, b) MOHS_JOIN_INNER(a, b)

/// Returns the error of `expression` to the caller, if it has one.
#define MOHS_CHECK(expression)                                                                                         \
    do                                                                                                                 \
    {                                                                                                                  \
        if (auto checked = (expression); !checked)                                                                     \
            return tl::unexpected(std::move(checked.error()));                                                         \
    } while (false)

/// As MOHS_CHECK, and moves the value into `target`, which may be a declaration.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses
#define MOHS_TRY(target, expression)                                                                                   \
    auto MOHS_JOIN(tried, __LINE__) = (expression);                                                                    \
    if (!MOHS_JOIN(tried, __LINE__))                                                                                   \
        return tl::unexpected(std::move(MOHS_JOIN(tried, __LINE__).error()));                                          \
    target = std::move(*MOHS_JOIN(tried, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
