#pragma once

#include "project/place.h"

namespace Luau
{
class AstExpr;
class AstStatBlock;
} // namespace Luau

namespace mohs
{

/// The way that an expression such as `script.Parent.Util` takes through the tree.
struct InstanceRoute
{
    struct Step
    {
        enum Kind : uint8_t
        {
            Parent,
            Child,
            Ancestor,
        };

        Kind kind;
        std::string name;
    };

    bool startsAtGame = false;
    std::vector<Step> steps;

    /// Null where a step leads nowhere.
    [[nodiscard]] const Instance* follow(const Place& place, const Instance* script) const;
    [[nodiscard]] bool leadsToJestGlobals() const;
};

/// The route of each expression, through any locals that are never assigned again. Nothing for one that is computed.
std::vector<std::optional<InstanceRoute>> traceRoutes(
    Luau::AstStatBlock& root, const std::vector<Luau::AstExpr*>& expressions
);

constexpr std::string_view kJestGlobals = "@mohs/jest/init";

/// Whether a require's path, or a file's, names Jest's globals, for which ours stand in.
bool namesJestGlobals(std::string_view path);

} // namespace mohs
