#include "modules/syntax.h"

#include "modules/luau_flags.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace mohs
{

namespace
{

int oneBased(const Luau::Position& position)
{
    return static_cast<int>(position.line) + 1;
}

/// The compiler puts a call on the line where its callee ends.
int lineOf(const Luau::AstExprCall& call)
{
    return oneBased(call.func->location.end);
}

bool isNamed(const Luau::AstExpr* expression, const char* name)
{
    if (const auto* local = expression->as<Luau::AstExprLocal>())
        return local->local->name == name;
    if (const auto* global = expression->as<Luau::AstExprGlobal>())
        return global->name == name;
    const auto* field = expression->as<Luau::AstExprIndexName>();
    return field && field->index == name;
}

Luau::ParseResult parse(std::string_view source, Luau::AstNameTable& names, Luau::Allocator& allocator)
{
    useLuauFlags();
    // A script's `#!` line is skipped, all but its line end.
    if (source.starts_with("#!"))
        source.remove_prefix(std::min(source.find('\n'), source.size()));
    return Luau::Parser::parse(source.data(), source.size(), names, allocator);
}

struct CallsAround : Luau::AstVisitor
{
    /// Whether the lines from the first to the last hold the one that is looked for.
    std::function<bool(int first, int last)> holds;
    std::vector<int> lines;

    bool visit(Luau::AstExprCall* call) override
    {
        bool spans = holds(oneBased(call->location.begin), oneBased(call->location.end));
        if (spans)
            lines.insert(lines.begin(), lineOf(*call));
        return spans;
    }
};

std::vector<int> findCalls(std::string_view source, std::function<bool(int first, int last)> holds)
{
    Syntax syntax(source);
    CallsAround visitor;
    visitor.holds = std::move(holds);
    if (syntax.parsed.root)
        syntax.parsed.root->visit(&visitor);
    return visitor.lines;
}

struct UnfinishedExpect : Luau::AstVisitor
{
    int callLine = 0;
    bool inside = false;
    std::vector<const Luau::AstExpr*> finished;
    std::optional<int> line;

    bool visit(Luau::AstExprCall* call) override
    {
        const Luau::AstExpr* start = call->func;
        while (const auto* field = start->as<Luau::AstExprIndexName>())
            start = field->expr;
        if (start->is<Luau::AstExprCall>())
            finished.push_back(start);

        bool isFinished = !finished.empty() && finished.back() == call;
        if (inside && !line && !isFinished && isNamed(call->func, "expect"))
            line = lineOf(*call);

        bool wasInside = std::exchange(inside, inside || lineOf(*call) == callLine);
        call->func->visit(this);
        for (Luau::AstExpr* argument : call->args)
            argument->visit(this);
        inside = wasInside;
        return false;
    }
};

} // namespace

Syntax::Syntax(std::string_view source)
    : names(allocator)
    , parsed(parse(source, names, allocator))
{
}

Result<> Syntax::check(std::string_view name) const
{
    if (parsed.errors.empty())
        return {};
    const Luau::ParseError& error = parsed.errors.front();
    return fail("{}:{}: {}", name, oneBased(error.getLocation().begin), error.getMessage());
}

std::vector<int> callLinesAround(std::string_view source, int line)
{
    return findCalls(source, [&](int first, int last) { return first <= line && line <= last; });
}

std::vector<int> callLinesAround(std::string_view source, int line, const std::vector<int>& origins)
{
    auto holds = [&](int first, int last)
    {
        auto begin = origins.begin() + std::min<ptrdiff_t>(first - 1, std::ssize(origins));
        auto end = origins.begin() + std::min<ptrdiff_t>(last, std::ssize(origins));
        return std::any_of(begin, end, [&](int origin) { return origin != 0 && origin <= line; }) &&
               std::any_of(begin, end, [&](int origin) { return origin >= line; });
    };
    return findCalls(source, holds);
}

std::optional<int> findUnfinishedExpect(std::string_view source, int callLine)
{
    Syntax syntax(source);
    UnfinishedExpect visitor;
    visitor.callLine = callLine;
    visitor.inside = callLine == 0;
    if (syntax.parsed.root)
        syntax.parsed.root->visit(&visitor);
    return visitor.line;
}

} // namespace mohs
