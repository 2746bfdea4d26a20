#include "modules/instance_route.h"

#include "platform/path.h"

#include <Luau/Ast.h>

#include <algorithm>

namespace mohs
{

namespace
{

using namespace Luau;
using Step = InstanceRoute::Step;

class RouteTracer : public AstVisitor
{
public:
    bool visit(AstStatLocal* statement) override
    {
        for (size_t i = 0; i < statement->vars.size && i < statement->values.size; ++i)
            values.emplace(statement->vars.data[i], statement->values.data[i]);
        return true;
    }

    bool visit(AstStatAssign* statement) override
    {
        for (AstExpr* target : statement->vars)
        {
            if (const auto* local = target->as<AstExprLocal>())
                values[local->local] = nullptr;
            replacesGlobals |= isRoot(target);
        }
        return true;
    }

    std::optional<InstanceRoute> trace(const AstExpr* expression) const
    {
        InstanceRoute route;
        while (expression && !isRoot(expression))
            expression = stepBack(expression, route.steps);
        if (!expression || replacesGlobals)
            return std::nullopt;

        if (expression->as<AstExprGlobal>()->name == "workspace")
            route.steps.push_back({Step::Child, "Workspace"});
        route.startsAtGame = expression->as<AstExprGlobal>()->name != "script";
        std::ranges::reverse(route.steps);
        return route;
    }

    [[nodiscard]] bool isNeverAssigned(const AstLocal* local) const
    {
        auto value = values.find(local);
        return value != values.end() && value->second != nullptr;
    }

private:
    static bool isRoot(const AstExpr* expression)
    {
        const auto* global = expression->as<AstExprGlobal>();
        return global && (global->name == "script" || global->name == "game" || global->name == "workspace");
    }

    static const AstExpr* through(const AstExpr* owner, const AstExpr* name, Step::Kind kind, std::vector<Step>& steps)
    {
        const auto* text = name->as<AstExprConstantString>();
        if (text)
            steps.push_back({kind, {text->value.data, text->value.size}});
        return text ? owner : nullptr;
    }

    /// Notes the last step of `expression`, and returns what it was taken from.
    const AstExpr* stepBack(const AstExpr* expression, std::vector<Step>& steps) const
    {
        if (const auto* group = expression->as<AstExprGroup>())
            return group->expr;
        if (const auto* cast = expression->as<AstExprTypeAssertion>())
            return cast->expr;
        if (const auto* local = expression->as<AstExprLocal>())
            return values.contains(local->local) ? values.at(local->local) : nullptr;
        if (const auto* index = expression->as<AstExprIndexExpr>())
            return through(index->expr, index->index, Step::Child, steps);
        if (const auto* field = expression->as<AstExprIndexName>())
        {
            steps.push_back({field->index == "Parent" ? Step::Parent : Step::Child, field->index.value});
            return field->expr;
        }

        const auto* call = expression->as<AstExprCall>();
        const auto* method = call && call->self && call->args.size == 1 ? call->func->as<AstExprIndexName>() : nullptr;
        if (method && method->index == "FindFirstAncestor")
            return through(method->expr, call->args.data[0], Step::Ancestor, steps);
        if (method &&
            (method->index == "WaitForChild" || method->index == "FindFirstChild" || method->index == "GetService"))
            return through(method->expr, call->args.data[0], Step::Child, steps);
        return nullptr;
    }

    std::unordered_map<const AstLocal*, const AstExpr*> values;
    bool replacesGlobals = false;
};

class TreeUseFinder : public AstVisitor
{
public:
    explicit TreeUseFinder(const RouteTracer& tracer)
        : tracer(tracer)
    {
    }

    TreeUses uses;

    bool visit(AstExpr* expression) override
    {
        std::optional<InstanceRoute> route = tracer.trace(expression);
        if (const auto* global = expression->as<AstExprGlobal>(); !route && global && leadsToTree(global->name.value))
            route = {.startsAtGame = true};
        if (!route)
            return true;
        uses.inspected.push_back(std::move(*route));
        return false;
    }

    /// A method is no child, so it is its owner that is inspected.
    bool visit(AstExprIndexName* field) override { return field->op == ':' || visit(static_cast<AstExpr*>(field)); }

    bool visit(AstExprCall* call) override
    {
        const auto* function = call->func->as<AstExprGlobal>();
        if (function && function->name == "require" && call->args.size == 1 && tracer.trace(call->args.data[0]))
            return false;
        return visit(static_cast<AstExpr*>(call));
    }

    bool visit(AstStatLocal* statement) override
    {
        for (size_t i = 0; i < statement->values.size; ++i)
        {
            AstExpr* value = statement->values.data[i];
            bool isKept = i < statement->vars.size && tracer.isNeverAssigned(statement->vars.data[i]);
            if (std::optional<InstanceRoute> route = isKept ? tracer.trace(value) : std::nullopt)
                uses.kept.push_back(std::move(*route));
            else
                value->visit(this);
        }
        return false;
    }

private:
    const RouteTracer& tracer;
};

} // namespace

const PlaceNode* InstanceRoute::follow(const Place& place, const PlaceNode* script) const
{
    const PlaceNode* at = startsAtGame ? &place.game() : script;
    for (const Step& step : steps)
    {
        if (at && step.kind == Step::Parent)
            at = at->parent;
        else if (at)
            at = step.kind == Step::Child ? at->find(step.name) : at->findAncestor(step.name);
    }
    return at ? &at->opened() : nullptr;
}

bool InstanceRoute::leadsToJestGlobals() const
{
    return !steps.empty() && namesJestGlobals(steps.back().name);
}

std::vector<std::optional<InstanceRoute>> traceRoutes(AstStatBlock& root, const std::vector<AstExpr*>& expressions)
{
    RouteTracer tracer;
    root.visit(&tracer);
    std::vector<std::optional<InstanceRoute>> routes;
    routes.reserve(expressions.size());
    for (const AstExpr* expression : expressions)
        routes.push_back(tracer.trace(expression));
    return routes;
}

TreeUses findTreeUses(AstStatBlock& root)
{
    RouteTracer tracer;
    root.visit(&tracer);
    TreeUseFinder finder(tracer);
    root.visit(&finder);
    return std::move(finder.uses);
}

bool leadsToTree(std::string_view global)
{
    return global == "script" || global == "game" || global == "workspace" || global == "Game" ||
           global == "Workspace" || global == "getfenv";
}

bool namesJestGlobals(std::string_view path)
{
    if (!contains(path, "JestGlobals") && !contains(path, "jest-globals"))
        return false;
    for (std::string_view ending : {".luau", ".lua", "/init", "/src"})
        path.remove_suffix(path.ends_with(ending) ? ending.size() : 0);
    std::string_view name = path::name(path);
    return name == "JestGlobals" || name == "@JestGlobals" || name == "jest-globals";
}

} // namespace mohs
