#pragma once

#include "project/project.h"

namespace mohs
{

/// Where roblox-ts puts what it compiles. Paths are relative to the root.
class TypeScriptBuild
{
public:
    /// Nothing unless the project has a `tsconfig.json` and a TypeScript spec or benchmark.
    static Result<std::optional<TypeScriptBuild>> find(Project& project, const Strings& files);

    /// `files` with the output of each TypeScript spec, built or not, and without Luau that is copied to the output.
    [[nodiscard]] Strings withOutputs(const Strings& files) const;

    /// For a source file or folder. Anything else is returned as it is.
    [[nodiscard]] std::string outputOf(std::string_view path) const;
    /// The file that `output` is compiled or copied from, or else `output` itself.
    [[nodiscard]] std::string sourceOf(const std::string& output) const;
    [[nodiscard]] const StringMap<std::string>& sourcesByOutput() const { return origins; }
    [[nodiscard]] bool isOutput(std::string_view file) const;

    /// Fails, saying what to run, when some source's output is missing or older than it.
    [[nodiscard]] Result<> checkFresh() const;

    /// The runtime library that a package's modules expect to be handed, or nothing.
    std::string runtime;

private:
    Project* project = nullptr;
    std::string rootDir;
    std::string outDir;
    std::string buildInfo;
    Strings sources;
    StringMap<std::string> origins;
};

} // namespace mohs
