#pragma once

#include "vm/stack.h"

#include <span>

namespace mohs
{

/// Reads a table of options, and raises an error that names whatever is unknown or of the wrong kind.
class TableReader
{
public:
    /// Nil reads as an empty table. `what` is such as "the rule".
    TableReader(lua_State* L, int index, std::string what, std::span<const std::string_view> known);
    TableReader(lua_State* L, int index, std::string what, std::initializer_list<std::string_view> known)
        : TableReader(L, index, std::move(what), std::span(known))
    {
    }

    /// Pushes the field, and returns its type.
    [[nodiscard]] int push(std::string_view name) const;
    [[nodiscard]] std::optional<double> number(std::string_view name, double least, double most) const;
    [[nodiscard]] std::optional<int64_t> whole(std::string_view name, double least, double most) const;
    [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
    [[nodiscard]] std::optional<bool> flag(std::string_view name) const;
    /// The field must be on top of the stack. `wanted` is such as "a function".
    [[noreturn]] void refuse(std::string_view name, std::string_view wanted) const;

private:
    lua_State* L;
    int index;
    std::string what;
};

/// Raises an error that lists `known` unless `word` is one of them, and returns its place.
size_t checkOneOf(lua_State* L, std::string_view what, std::string_view word, const Strings& known);

} // namespace mohs
