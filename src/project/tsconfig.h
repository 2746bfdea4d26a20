#pragma once

#include "project/project.h"

namespace mohs
{

/// What Mohs needs of the root's `tsconfig.json`, with all that it extends. Paths are absolute.
struct TsConfig
{
    static Result<TsConfig> read(const Project& project);

    /// By `files`, `include` and `exclude`. The compiler also takes whatever those files import.
    [[nodiscard]] bool selects(std::string_view file) const;

    std::optional<Strings> files;
    std::optional<Strings> include;
    std::optional<Strings> exclude;
    std::optional<std::string> rootDir;
    std::optional<Strings> rootDirs;
    std::optional<std::string> outDir;
    std::optional<std::string> buildInfo;
    /// The `transform` of each plugin. roblox-ts takes those of every file.
    Strings transformers;
    /// The editor's plugins come from an extended file, so that a list of the root's own would hide them.
    bool inheritsEditorPlugins = false;
};

/// The text of a `tsconfig.json` with one more entry in `compilerOptions.plugins`, and every other byte as it was.
Result<std::string> withTransformer(std::string_view text, std::string_view transformer);

} // namespace mohs
