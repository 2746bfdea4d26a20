#include "modules/source_facts.h"

#include <Luau/Ast.h>

namespace mohs
{

namespace
{

using namespace Luau;

bool mocksAModule(std::string_view function)
{
    return function == "mock" || function == "doMock" || function == "unmock" || function == "dontMock";
}

bool loadsAModule(std::string_view function)
{
    return function == "require" || function == "requireActual";
}

std::string_view textOf(const AstExprConstantString& text)
{
    return {text.value.data, text.value.size};
}

bool isGlobal(const AstExpr* expression, const char* name)
{
    const auto* global = expression->as<AstExprGlobal>();
    return global && global->name == name;
}

class FactFinder : public AstVisitor
{
public:
    SourceFacts facts;
    /// What is passed to `require`, other than strings.
    std::vector<AstExpr*> required;
    /// The same for `requireActual`, and for mocks.
    std::vector<AstExpr*> requiredActually;
    std::vector<AstExpr*> mocked;

    bool visit(AstExprGlobal* global) override
    {
        facts.computesRequests |= global->name == "require" || global->name == "loadstring";
        return false;
    }

    bool visit(AstExprIndexName* field) override
    {
        if (field != accountedFor)
            noteEscapingFunction(field->index.value);
        // In `fn.mock.calls` it is a record of calls.
        if (const auto* owner = field->expr->as<AstExprIndexName>(); owner && owner->index == "mock")
            accountedFor = owner;
        return true;
    }

    bool visit(AstExprIndexExpr* index) override
    {
        if (const auto* name = index->index->as<AstExprConstantString>())
            noteEscapingFunction(textOf(*name));
        return true;
    }

    /// The name may be on its way to an index.
    bool visit(AstExprConstantString* text) override
    {
        facts.computesRequests |= textOf(*text) == "requireActual";
        return false;
    }

    bool visit(AstExprCall* call) override
    {
        const auto* text = call->args.size > 0 ? call->args.data[0]->as<AstExprConstantString>() : nullptr;
        if (call->args.size == 1 && isGlobal(call->func, "require"))
        {
            if (text)
                facts.requests.emplace_back(text->value.data, text->value.size);
            else
                required.push_back(call->args.data[0]);
            call->args.data[0]->visit(this);
            return false;
        }
        const auto* field = call->func->as<AstExprIndexName>();
        if (field && call->args.size > 0)
            noteModuleCall(*field, call->args.data[0]);
        if (call->args.size == 2 && isGlobal(call->func, "pcall") && isGlobal(call->args.data[0], "require"))
            if (const auto* path = call->args.data[1]->as<AstExprConstantString>())
                facts.possibleRequests.emplace_back(path->value.data, path->value.size);
        return true;
    }

private:
    /// Such as `jest.mock(target)`, `jest.requireActual(target)` or `server:require(target)`.
    void noteModuleCall(const AstExprIndexName& function, AstExpr* target)
    {
        std::string_view name = function.index.value;
        // Another library's `require` may read its argument in any way.
        bool isKnown = mocksAModule(name) || name == "requireActual" || (name == "require" && function.op == ':');
        if (!isKnown)
            return;
        accountedFor = &function;
        if (const auto* text = target->as<AstExprConstantString>())
            facts.possibleRequests.emplace_back(textOf(*text));
        else if (name == "require")
            facts.computesRequests = true;
        else
            (mocksAModule(name) ? mocked : requiredActually).push_back(target);
    }

    /// A function of this name gets another, or is handed on, so that its calls cannot be followed.
    void noteEscapingFunction(std::string_view name)
    {
        facts.computesRequests |= loadsAModule(name);
        facts.computesMocks |= mocksAModule(name);
    }

    /// The next field to be visited, when its use is known.
    const AstExprIndexName* accountedFor = nullptr;
};

/// Returns whether each expression has a route.
bool addRoutes(AstStatBlock& root, const std::vector<AstExpr*>& expressions, SourceFacts& facts)
{
    if (expressions.empty())
        return true;
    bool hasAll = true;
    for (std::optional<InstanceRoute>& route : traceRoutes(root, expressions))
    {
        hasAll &= route.has_value();
        if (route)
            facts.routes.push_back(std::move(*route));
    }
    return hasAll;
}

} // namespace

SourceFacts gatherFacts(AstStatBlock& root)
{
    FactFinder finder;
    root.visit(&finder);
    SourceFacts& facts = finder.facts;
    facts.computesRequests |= !addRoutes(root, finder.requiredActually, facts);
    facts.computesMocks |= !addRoutes(root, finder.mocked, facts);
    if (finder.required.empty())
        return std::move(facts);

    std::vector<std::optional<InstanceRoute>> routes = traceRoutes(root, finder.required);
    for (size_t i = routes.size(); i-- > 0;)
    {
        if (routes[i])
        {
            facts.routes.push_back(std::move(*routes[i]));
            continue;
        }
        const AstExpr* argument = finder.required[i];
        const auto* binary = argument->as<AstExprBinary>();
        facts.computesRequests = true;
        facts.computedRequestLine = static_cast<int>(argument->location.begin.line) + 1;
        if (argument->is<AstExprInterpString>() || (binary && binary->op == AstExprBinary::Concat))
            facts.builtRequestLine = facts.computedRequestLine;
    }
    return std::move(finder.facts);
}

} // namespace mohs
