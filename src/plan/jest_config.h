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

    [[nodiscard]] bool selects(const std::string& spec) const;

    std::string file;
    Strings setupFiles;
    /// What the framework acts on, for the runner's options.
    Json::Object runnerSettings;

private:
    friend class JestConfigs;
    using Pattern = std::function<bool(const std::string&)>;

    [[nodiscard]] std::string placePath(const std::string& spec) const;
    [[nodiscard]] std::string pathFromRootDir(const std::string& spec) const;
    Result<> readPatterns(const Json& settings);

    Project* project = nullptr;
    /// Paths in the place, joined by slashes. Without any, the configuration's folder stands in.
    Strings roots;
    /// In the same form, or empty.
    std::string rootDir;
    /// It only lists other projects, whose own configurations choose the files.
    bool delegates = false;
    /// In order; the flag marks one that takes matches back.
    std::vector<std::pair<Pattern, bool>> patterns;
};

/// All of a project's, indexed by where they look for tests.
class JestConfigs
{
public:
    void add(JestConfig config);

    /// The innermost one that has a say in this file, or null.
    [[nodiscard]] const JestConfig* governing(const std::string& spec) const;
    [[nodiscard]] Strings files() const;

private:
    /// The one of two positions in `configs` that comes first.
    [[nodiscard]] size_t innermost(size_t first, size_t second) const;

    std::vector<JestConfig> configs;
    StringMap<size_t> byFolder;
    StringMap<size_t> byPlacePath;
};

bool isJestConfig(std::string_view file);

} // namespace mohs
