#include "modules/compiler.h"

#include "modules/instrumenter.h"
#include "modules/syntax.h"

#include <Luau/BytecodeBuilder.h>
#include <Luau/Compiler.h>

namespace mohs
{

namespace
{

/// Luau reads chains such as `game.Workspace.Name` ahead of time, unless told not to. That would need the engine in
/// code which never runs.
const char* const* globalsReadAtRunTime()
{
    static const std::vector<const char*> kNames = []
    {
        std::vector<const char*> names(kEngineLibraries.begin(), kEngineLibraries.end());
        names.insert(names.end(), {"game", "Game", "workspace", "Workspace", "script", "shared", "plugin", nullptr});
        return names;
    }();
    return kNames.data();
}

} // namespace

Result<Compiled> compileSource(std::string_view source, std::string_view name, const CompileSettings& settings)
{
    // The lexer stops at a NUL, which would silently drop the tests after it.
    if (size_t nul = source.find('\0'); nul != std::string_view::npos)
        return fail(
            "{}:{}: the file holds a NUL byte; write it as \\0", name, split(source.substr(0, nul), '\n').size()
        );

    Syntax syntax(source);
    MOHS_CHECK(syntax.check(name));

    // `--!optimize 2` and `--!native` would inline calls, and leave the called function looking unused.
    if (settings.coverage)
        syntax.parsed.hotcomments.clear();
    std::vector<Statement> statements = settings.coverage ? prepareForCounting(syntax) : std::vector<Statement>();

    Luau::BytecodeBuilder builder;
    Luau::CompileOptions options{
        .optimizationLevel = settings.optimizationLevel, .coverageLevel = settings.coverage ? 1 : 0
    };
    options.mutableGlobals = globalsReadAtRunTime();
    try
    {
        Luau::compileOrThrow(builder, syntax.parsed, syntax.names, options);
    }
    catch (const Luau::CompileError& error)
    {
        return fail("{}:{}: {}", name, error.getLocation().begin.line + 1, error.what());
    }
    return Compiled{builder.getBytecode(), gatherFacts(*syntax.parsed.root), std::move(statements)};
}

} // namespace mohs
