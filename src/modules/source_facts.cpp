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

    for (std::optional<InstanceRoute>& route : traceRoutes(root, finder.required))
    {
        if (route)
            finder.facts.routes.push_back(std::move(*route));
        else
            finder.facts.computesRequests = true;
    }
    return std::move(finder.facts);
}

} // namespace mohs
