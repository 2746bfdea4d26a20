#include "modules/instrumenter.h"

#include "modules/syntax.h"

#include <algorithm>
#include <utility>

namespace mohs
{

namespace
{

using namespace Luau;

/// Counts the statements that Luau's compiler counts.
class Instrumenter : public AstVisitor
{
public:
    size_t firstCounter = 0;
    std::vector<Instrumented::Counter> counters;
    std::vector<std::pair<Position, std::string>> insertions;

    bool visit(AstExprFunction* function) override
    {
        int outer = std::exchange(openingFunction, static_cast<int>(function->location.begin.line) + 1);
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
                insertions.emplace_back(statement->location.begin, format(" {};", hit(*statement)));
            statement->visit(this);
        }
        return false;
    }

    /// No statement can stand before an `elseif`, so its condition counts.
    bool visit(AstStatIf* statement) override
    {
        if (const auto* next = statement->elsebody ? statement->elsebody->as<AstStatIf>() : nullptr)
        {
            insertions.emplace_back(next->condition->location.begin, format(" {} or (", hit(*next)));
            insertions.emplace_back(next->condition->location.end, ")");
        }
        return true;
    }

private:
    std::string hit(const AstStat& statement)
    {
        counters.push_back({static_cast<int>(statement.location.begin.line) + 1, std::exchange(openingFunction, 0)});
        return format("__mohsHit({})", firstCounter + counters.size() - 1);
    }

    int openingFunction = 0;
};

} // namespace

Instrumented instrument(std::string_view source, size_t firstCounter)
{
    Syntax syntax(source);
    Instrumenter instrumenter;
    instrumenter.firstCounter = firstCounter;
    syntax.parsed.root->visit(&instrumenter);
    std::ranges::stable_sort(instrumenter.insertions, [](const auto& a, const auto& b) { return a.first < b.first; });

    Instrumented result{"", std::move(instrumenter.counters)};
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
