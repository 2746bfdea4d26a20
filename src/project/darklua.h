#pragma once

#include "platform/json.h"

namespace mohs
{

/// How darklua is told to read a project's requires.
struct DarkluaRequires
{
    /// By name as a require spells it, with or without `@`. Targets are relative to the configuration's folder.
    StringMap<std::string> sources;
    /// In its `path` mode, `./x` in an `init` file is the file beside it.
    bool hasPathMode = false;

    /// Adds what one configuration says. Earlier ones win.
    void read(const Json& config);
};

bool isDarkluaConfig(std::string_view name);

/// Of these file names, the configurations that say how tests' requires are read, most fitting first. Those for other
/// builds are left out.
Strings darkluaConfigsAmong(const Strings& names);

/// darklua's files are JSON5. This reads its comments, trailing commas, bare keys and single quotes.
Result<Json> parseJson5(std::string_view text);

} // namespace mohs
