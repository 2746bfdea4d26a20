#include "vm/coverage_counter.h"

#include "vm/luau_internals.h"

#include <lualib.h>

#include <algorithm>
#include <utility>

namespace mohs
{

/// Luau's own lua_getcoverage builds every function of a module, which costs more than the tests do. A function that
/// was never built was never called, so only the first visit, which learns the lines, needs them all.
void CoverageCounter::Counts::add(lua_State* L, Proto* chunk, bool isFirstTime)
{
    internals::forEachFunction(
        L, chunk, isFirstTime, [&](Proto* function) { addFunction(function, function == chunk); }
    );
}

void CoverageCounter::Counts::addFunction(Proto* function, bool isChunk)
{
    bool isFirstStatement = !isChunk;
    int line = 0;
    int lineHits = 0;
    auto addStatement = [&](int statementLine, int hits)
    {
        if (std::exchange(isFirstStatement, false))
        {
            internals::FunctionInfo info = internals::describe(function);
            auto index = static_cast<size_t>(info.index);
            functions.resize(std::max(functions.size(), index + 1));
            if (functions[index].line == 0)
                functions[index] = {info.name ? info.name : "", info.line};
            functions[index].hits += hits;
        }

        // A line of several statements counts as often as the busiest of them.
        if (std::exchange(line, statementLine) != statementLine)
            lineHits = 0;
        lines.addHits(line, std::max(hits - lineHits, 0));
        lineHits = std::max(hits, lineHits);
    };
    internals::takeHits(function, std::ref(addStatement));
}

FileCoverage CoverageCounter::Counts::total() const
{
    FileCoverage file{lines.lines, functions};
    std::erase_if(file.functions, [](const FunctionCoverage& function) { return function.line == 0; });
    std::ranges::stable_sort(file.functions, {}, &FunctionCoverage::line);
    return file;
}

void CoverageCounter::track(lua_State* L, int index, const Module& module)
{
    lua_ref(L, index);
    tracked.emplace_back(&module, internals::functionAt(L, index));
}

void CoverageCounter::collect(lua_State* L, bool vmRunsOn)
{
    for (auto [module, proto] : tracked)
    {
        auto [entry, isNew] = counts.try_emplace(module);
        entry->second.add(L, proto, isNew);
    }
    if (!vmRunsOn)
        tracked.clear();
}

void CoverageCounter::deliver(const Deliver& receive)
{
    for (const auto& [module, moduleCounts] : counts)
        receive(*module, moduleCounts.total());
    counts.clear();
}

FileCoverage CoverageCounter::withDroppedCode(FileCoverage counted, const Compiled& compiled)
{
    size_t functionCount = 0;
    for (const Statement& statement : compiled.statements)
    {
        counted.addHits(statement.line, 0);
        functionCount += statement.functionLine != 0 ? 1 : 0;
    }
    if (functionCount == counted.functions.size())
        return counted;

    std::unordered_map<int, int> functionsAtLine;
    for (const FunctionCoverage& function : counted.functions)
        ++functionsAtLine[function.line];
    for (const Statement& statement : compiled.statements)
        if (statement.functionLine != 0 && --functionsAtLine[statement.functionLine] < 0)
            counted.functions.push_back({statement.functionName, statement.functionLine});
    std::ranges::stable_sort(counted.functions, {}, &FunctionCoverage::line);
    return counted;
}

FileCoverage CoverageCounter::withoutHits(const Compiled& compiled)
{
    std::unique_ptr<lua_State, void (*)(lua_State*)> state(luaL_newstate(), lua_close);
    Counts counts;
    if (luau_load(state.get(), "=", compiled.bytecode.data(), compiled.bytecode.size(), 0) == 0)
        counts.add(state.get(), internals::functionAt(state.get(), -1), true);
    return withDroppedCode(counts.total(), compiled);
}

} // namespace mohs
