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
    [[nodiscard]] const PlaceNode* follow(const Place& place, const PlaceNode* script) const;
    [[nodiscard]] bool leadsToJestGlobals() const;
};

/// The route of each expression, through any locals that are never assigned again. Nothing for one that is computed.
std::vector<std::optional<InstanceRoute>> traceRoutes(
    Luau::AstStatBlock& root, const std::vector<Luau::AstExpr*>& expressions
);

/// What a module does with the tree, other than requiring from it.
struct TreeUses
{
    /// Instances that it only keeps in a local, so that it needs no more than that they exist.
    std::vector<InstanceRoute> kept;
    /// Instances that it looks into or hands on. An empty route from `game` stands for any.
    std::vector<InstanceRoute> inspected;
};

TreeUses findTreeUses(Luau::AstStatBlock& root);

/// Whether it is a global from which a script can reach the tree.
bool leadsToTree(std::string_view global);

constexpr std::string_view kJestGlobals = "@mohs/jest/init";

/// Whether a require's path, or a file's, names Jest's globals, for which ours stand in.
bool namesJestGlobals(std::string_view path);

} // namespace mohs
