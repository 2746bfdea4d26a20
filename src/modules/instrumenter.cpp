#include "modules/instrumenter.h"

#include "modules/syntax.h"

#include <algorithm>
#include <utility>

namespace mohs
{

namespace
{

using namespace Luau;

/// Finds the statements that coverage counts.
class StatementFinder : public AstVisitor
{
public:
    std::vector<Statement> statements;

    bool visit(AstExprFunction* function) override
    {
        const AstExprFunction* outer = std::exchange(openingFunction, function);
        function->body->visit(this);
        openingFunction = outer;
        return false;
    }

    bool visit(AstStatBlock* block) override
    {
        for (AstStat* statement : block->body)
        {
            if (statement->is<AstStatTypeAlias>() || statement->is<AstStatTypeFunction>())
                continue;
            if (!statement->is<AstStatBlock>())
            {
                add(*statement);
                onStatement(*statement);
            }
            statement->visit(this);
        }
        return false;
    }

    bool visit(AstStatIf* statement) override
    {
        if (auto* next = statement->elsebody ? statement->elsebody->as<AstStatIf>() : nullptr)
        {
            add(*next);
            onElseIf(*next);
        }
        return true;
    }

private:
    virtual void onStatement(AstStat& statement) = 0;
    virtual void onElseIf(AstStatIf& statement) = 0;

    void add(const AstStat& statement)
    {
        Statement& added = statements.emplace_back(Statement{static_cast<int>(statement.location.begin.line) + 1});
        if (const AstExprFunction* function = std::exchange(openingFunction, nullptr))
        {
            added.functionLine = static_cast<int>(function->location.begin.line) + 1;
            added.functionName = function->debugname.value ? function->debugname.value : "";
        }
    }

    const AstExprFunction* openingFunction = nullptr;
};

class Instrumenter final : public StatementFinder
{
public:
    size_t firstCounter = 0;
    std::vector<std::pair<Position, std::string>> insertions;

private:
    void onStatement(AstStat& statement) override
    {
        insertions.emplace_back(statement.location.begin, format(" {};", lastHit()));
    }

    /// No statement can stand before an `elseif`, so its condition counts.
    void onElseIf(AstStatIf& statement) override
    {
        insertions.emplace_back(statement.condition->location.begin, format(" {} or (", lastHit()));
        insertions.emplace_back(statement.condition->location.end, ")");
    }

    [[nodiscard]] std::string lastHit() const { return format("__mohsHit({})", firstCounter + statements.size() - 1); }
};

/// The compiler folds `if x then break end` into one jump, where the `break` has no count. An empty `else` stops it.
class JumpSeparator final : public StatementFinder
{
public:
    explicit JumpSeparator(Allocator& allocator)
        : allocator(allocator)
    {
    }

private:
    void onStatement(AstStat& statement) override
    {
        if (auto* branch = statement.as<AstStatIf>())
            onElseIf(*branch);
    }

    void onElseIf(AstStatIf& statement) override
    {
        const AstArray<AstStat*>& body = statement.thenbody->body;
        if (!statement.elsebody && body.size == 1 &&
            (body.data[0]->is<AstStatBreak>() || body.data[0]->is<AstStatContinue>()))
            statement.elsebody = allocator.alloc<AstStatBlock>(statement.location, AstArray<AstStat*>{});
    }

    Allocator& allocator;
};

} // namespace

std::vector<Statement> prepareForCounting(Syntax& syntax)
{
    JumpSeparator separator(syntax.allocator);
    syntax.parsed.root->visit(&separator);
    // They are kept for as long as the bytecode.
    separator.statements.shrink_to_fit();
    return std::move(separator.statements);
}

Instrumented instrument(std::string_view source, size_t firstCounter)
{
    Syntax syntax(source);
    Instrumenter instrumenter;
    instrumenter.firstCounter = firstCounter;
    syntax.parsed.root->visit(&instrumenter);
    std::ranges::stable_sort(instrumenter.insertions, [](const auto& a, const auto& b) { return a.first < b.first; });

    Instrumented result{"", std::move(instrumenter.statements)};
    std::vector<std::string_view> lines = split(source, '\n');
    size_t copied = 0;
    for (const auto& [position, text] : instrumenter.insertions)
    {
        auto offset = static_cast<size_t>(lines[position.line].data() - source.data()) + position.column;
        result.source.append(source.substr(copied, offset - copied)).append(text);
        copied = offset;
    }
    result.source.append(source.substr(copied));
    return result;
}

} // namespace mohs
