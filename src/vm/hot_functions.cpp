#include "vm/hot_functions.h"

#include "vm/luau_internals.h"

namespace mohs
{

namespace
{

constexpr int kSamplesWhenHot = 2;
/// Enough time that compiling the function in every later file which loads it is a fair bet.
constexpr int kSamplesWhenBusy = 5;

std::vector<Proto*> interpretedFunctions(lua_State* L, Proto* outermost)
{
    std::vector<Proto*> functions;
    auto gather = [&](Proto* function)
    {
        if (!internals::describe(function).hasMachineCode)
            functions.push_back(function);
    };
    internals::forEachFunction(L, outermost, true, gather);
    return functions;
}

} // namespace

void HotFunctions::sample(lua_State* L)
{
    Proto* function = internals::runningFunction(L);
    if (!function)
        return;
    internals::FunctionInfo info = internals::describe(function);
    // A module's body runs only once.
    if (info.isChunkBody)
        return;

    if (info.id < firstUnsavedId)
    {
        if (info.hasMachineCode || ++savedSamples[function] != kSamplesWhenHot)
            return;
        hotSaved.push_back(function);
        compile(L, function);
    }
    else if (++samples[info.chunkName][info.index] == kSamplesWhenHot && !info.hasMachineCode)
        compile(L, function);
}

void HotFunctions::compile(lua_State* L, Proto* proto)
{
    static const bool supported = Luau::CodeGen::isSupported();
    if (supported && !context)
        context = Luau::CodeGen::createSharedCodeGenContext();
    if (!context)
        return;
    if (!internals::hasCodeGenerator(L))
        Luau::CodeGen::create(L, context.get());

    // The code generator takes a closure. A reference to it keeps the function alive until `discard`.
    internals::pushUncallable(L, proto);
    lua_ref(L, -1);

    // Inner functions are compiled too. Any that cannot be simply stays in the interpreter.
    std::ranges::copy(interpretedFunctions(L, proto), std::back_inserter(compiled));
    Luau::CodeGen::compile(L, -1, Luau::CodeGen::CodeGen_ColdFunctions);
    lua_pop(L, 1);
}

void HotFunctions::compileKnown(lua_State* L, int chunkIndex)
{
    Proto* chunk = internals::functionAt(L, chunkIndex);
    // Each must earn its place again: met once more in this file, it is still busy.
    auto known = busy.extract(internals::describe(chunk).chunkName);
    for (Proto* function : interpretedFunctions(L, chunk))
    {
        if (int index = internals::describe(function).index; known.mapped().contains(index))
        {
            compile(L, function);
            samples[known.key()][index] = kSamplesWhenBusy - 1;
        }
    }
}

void HotFunctions::compileChunk(lua_State* L, int chunkIndex, bool onlyIfMarked)
{
    Proto* chunk = internals::functionAt(L, chunkIndex);
    if (!onlyIfMarked || internals::describe(chunk).isNativeModule)
    {
        compile(L, chunk);
        return;
    }
    for (Proto* function : interpretedFunctions(L, chunk))
        if (function != chunk && internals::describe(function).isNativeFunction)
            compile(L, function);
}

void HotFunctions::save(lua_State* L)
{
    firstUnsavedId = internals::nextFunctionId(L);
    lasting.insert(lasting.end(), compiled.begin(), compiled.end());
    compiled.clear();
}

void HotFunctions::discardAll(lua_State* L)
{
    compiled.insert(compiled.end(), lasting.begin(), lasting.end());
    lasting.clear();
    discard(L);
}

void HotFunctions::discard(lua_State* L)
{
    for (Proto* proto : compiled)
        internals::freeMachineCode(L, proto);
    compiled.clear();

    for (const auto& [chunkName, functions] : samples)
        for (auto [id, count] : functions)
            if (count >= kSamplesWhenBusy)
                busy[chunkName][id] = count;
    samples.clear();
}

void HotFunctions::compileSaved(lua_State* L)
{
    for (Proto* proto : hotSaved)
        compile(L, proto);
    hotSaved.clear();
}

} // namespace mohs
