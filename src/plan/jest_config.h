#pragma once

#include "project/project.h"

#include <functional>

namespace mohs
{

/// What one `jest.config` module says, with paths relative to the root.
class JestConfig
{
public:
    /// `settings` is the module's value, with each Instance given as `{ instance = names, file = path }`.
    static Result<JestConfig> make(Project& project, const std::string& file, const Json& settings, Strings& warnings);

    /// Whether the file lies where this configuration looks for tests.
    [[nodiscard]] bool governs(const std::string& spec) const;
    [[nodiscard]] bool selects(const std::string& spec) const;

    std::string file;
    Strings setupFiles;
    /// What the framework acts on, for the runner's options.
    Json::Object runnerSettings;

private:
    using Pattern = std::function<bool(const std::string&)>;

    [[nodiscard]] std::string placePath(const std::string& spec) const;
    Result<> readPatterns(const Json& settings);

    Project* project = nullptr;
    /// Paths in the place, joined by slashes. Without any, the configuration's folder stands in.
    Strings roots;
    /// It only lists other projects, whose own configurations choose the files.
    bool delegates = false;
    /// In order; the flag marks one that takes matches back.
    std::vector<std::pair<Pattern, bool>> patterns;
};

bool isJestConfig(std::string_view file);

} // namespace mohs
