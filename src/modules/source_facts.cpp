#include "modules/source_facts.h"

#include <Luau/Ast.h>

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

using namespace Luau;

bool isLibraryName(std::string_view name)
{
    constexpr std::array<std::string_view, 12> kLibraries = {
        "_G", "math", "string", "table", "os", "task", "coroutine", "debug", "utf8", "bit32", "buffer", "vector"
    };
    return std::ranges::find(kLibraries, name) != kLibraries.end();
}

bool namesAModule(std::string_view function)
{
    return function == "mock" || function == "doMock" || function == "unmock" || function == "requireActual";
}

bool isGlobal(const AstExpr* expression, const char* name)
{
    const auto* global = expression->as<AstExprGlobal>();
    return global && global->name == name;
}

/// A library is safe while every mention of it is the left side of a field read, or gives it a local name whose
/// mentions are such. The visitor skips the safe mentions, so any that it does reach may be a change.
class FactFinder : public AstVisitor
{
public:
    SourceFacts facts;
    /// What is passed to `require`, other than strings.
    std::vector<AstExpr*> required;

    bool visit(AstExprGlobal* global) override
    {
        noteEscape(global);
        facts.mayChangeLibraries |= global->name == "getfenv" || global->name == "setfenv";
        facts.computesRequests |= global->name == "require" || global->name == "loadstring";
        return false;
    }

    bool visit(AstExprLocal* local) override
    {
        noteEscape(local);
        return false;
    }

    bool visit(AstExprIndexName* field) override
    {
        // `_G.math` is a library again, and `math:f()` hands the library to `f`.
        std::string_view name = field->index.value;
        return !isLibrary(field->expr) || field->op == ':' || isLibraryName(name) || name.ends_with("fenv");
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
        if (text && field && namesAModule(field->index.value))
            facts.possibleRequests.emplace_back(text->value.data, text->value.size);
        if (field && field->op == ':' && field->index == "require")
            noteServerRequire(text);
        if (call->args.size == 2 && isGlobal(call->func, "pcall") && isGlobal(call->args.data[0], "require"))
            if (const auto* path = call->args.data[1]->as<AstExprConstantString>())
                facts.possibleRequests.emplace_back(path->value.data, path->value.size);
        // The metatable of a string leads to the string library.
        facts.mayChangeLibraries |= text && isGlobal(call->func, "getmetatable");
        return true;
    }

    bool visit(AstStatLocal* statement) override
    {
        for (size_t i = 0; i < statement->values.size; ++i)
        {
            AstExpr* value = statement->values.data[i];
            if (i < statement->vars.size && isLibrary(value) && !isGlobal(value, "_G"))
                libraryLocals.push_back(statement->vars.data[i]);
            else
                value->visit(this);
        }
        return false;
    }

    bool visit(AstStatAssign* statement) override
    {
        for (const AstExpr* target : statement->vars)
            noteWrite(target);
        return true;
    }

    bool visit(AstStatCompoundAssign* statement) override { return noteWrite(statement->var); }
    bool visit(AstStatFunction* statement) override { return noteWrite(statement->name); }

private:
    /// `server:require(...)`.
    void noteServerRequire(const AstExprConstantString* path)
    {
        if (path)
            facts.possibleRequests.emplace_back(path->value.data, path->value.size);
        facts.computesRequests |= !path;
    }

    bool isLibrary(const AstExpr* expression) const
    {
        if (const auto* global = expression->as<AstExprGlobal>())
            return isLibraryName(global->name.value);
        const auto* local = expression->as<AstExprLocal>();
        return local && std::ranges::find(libraryLocals, local->local) != libraryLocals.end();
    }

    void noteEscape(const AstExpr* expression)
    {
        (isGlobal(expression, "_G") ? facts.mayChangeGlobals : facts.mayChangeLibraries) |= isLibrary(expression);
    }

    bool noteWrite(const AstExpr* target)
    {
        facts.mayChangeGlobals |= target->is<AstExprGlobal>();
        if (const auto* field = target->as<AstExprIndexName>())
            noteEscape(field->expr);
        return true;
    }

    std::vector<const AstLocal*> libraryLocals;
};

} // namespace

SourceFacts gatherFacts(AstStatBlock& root)
{
    FactFinder finder;
    root.visit(&finder);
    if (finder.required.empty())
        return std::move(finder.facts);

    SourceFacts& facts = finder.facts;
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
