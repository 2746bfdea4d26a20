#pragma once

#include "plan/jest_config.h"
#include "project/discovery.h"
#include "project/typescript.h"

namespace mohs
{

/// What there is to select from. Paths are relative to the root, and in lexical order.
struct Inventory : Discovery
{
    /// Lists the files. Whoever can run Luau adds the Jest configurations.
    static Result<Inventory> take(Project& project);

    /// `files`, and those in skipped folders that one of these globs of the configuration spells out and matches.
    [[nodiscard]] Strings filesFor(const std::vector<Glob>& globs) const;
    /// The file beside which a spec's snapshots and replays are kept.
    [[nodiscard]] std::string sourceOf(const std::string& spec) const;

    /// Snapshots and replays.
    Strings storedFiles;
    JestConfigs jestConfigs;
    std::optional<TypeScriptBuild> typeScript;

private:
    Result<> addNamedFiles(Project& project, const Glob& glob);

    StringMap<Strings> namedByPattern;
};

} // namespace mohs
