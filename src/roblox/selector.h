#pragma once

#include "platform/result.h"

#include <vector>

// The grammar of `Instance:QueryDescendants`.
namespace mohs::selector
{

struct Step;
/// Such as `Model > .Sword`.
using Chain = std::vector<Step>;
/// Chains with commas between them.
using List = std::vector<Chain>;

/// What follows `=`.
struct Literal
{
    std::string text;
    bool isQuoted = false;
};

struct Filter
{
    enum class Kind : uint8_t
    {
        Class,
        Tag,
        Name,
        Property,
        Attribute,
        Not,
        Has,
    };

    Kind kind = Kind::Class;
    std::string name;
    /// A property always has one, and an attribute may.
    std::optional<Literal> value;
    /// Of `:not` and `:has`.
    List inner;
};

/// Goes down from what the step before has matched, to the instances that pass all of the filters.
struct Step
{
    /// `>`, and not `>>`.
    bool isToChildren = false;
    std::vector<Filter> filters;
};

/// The error says what was expected, and where.
Result<List> parse(std::string_view text);

} // namespace mohs::selector
