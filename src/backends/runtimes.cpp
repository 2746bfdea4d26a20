#include "backends/supervisor.h"

namespace mohs
{

Result<> runScriptRuntime(const Job& job)
{
    bool isLune = job.suite.backend == BackendKind::Lune;
    std::string name(nameOf(job.suite.backend));
    HostProgram host{
        .command = [&](const std::string& script, const std::string& /*scratch*/) -> Result<Strings>
        { return Strings{name, "run", "./" + job.modules.project.relative(script)}; },
        .installAdvice = format("Install it with `rokit add {}`.", isLune ? "lune-org/lune" : "luau-lang/lute"),
        .workers = job.settings.workers,
    };
    // Lune would compile the whole bundle to machine code, which takes many times longer than tests do.
    if (isLune && !job.modules.project.variable("LUNE_LUAU_JIT"))
        host.environment.emplace_back(job.settings.codegen ? "LUNE_LUAU_JIT=1" : "LUNE_LUAU_JIT=0");
    if (!isLune)
        host.environment.emplace_back("LUTE_UNBUFFERED=1");
    return supervise(job, host);
}

Result<> runGargantuan(const Job& job)
{
    const Project& project = job.modules.project;
    std::string binary =
        project.config.gargantuanBinary.empty() ? "gargantuan" : project.absolute(project.config.gargantuanBinary);
    HostProgram host{
        .command = [&](const std::string& script, const std::string& /*scratch*/) -> Result<Strings>
        { return Strings{binary, "--script", script, "--headless"}; },
        .installAdvice = "Build Gargantuan from its source, and put it on PATH or set gargantuan.binary.",
    };
    return supervise(job, host);
}

} // namespace mohs
