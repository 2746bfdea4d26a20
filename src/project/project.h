#pragma once

#include "project/aliases.h"
#include "project/config.h"

namespace mohs
{

/// A project on disk: its root, its configuration, and cached views of its files.
class Project
{
public:
    /// Reads `configPath` when given, else `mohs.toml` or `lest.toml` in `folder`, else nothing.
    static Result<std::unique_ptr<Project>> open(
        const std::string& folder,
        const std::optional<std::string>& configPath,
        std::function<void(const std::string&)> onList = {}
    );

    explicit Project(std::string root);

    /// Puts the variables of `.env` into the environment, never over ones that are set.
    Result<> loadDotEnv();

    /// Makes `.mohs/`, which ignores itself in git, and returns the path of `name` in it.
    [[nodiscard]] Result<std::string> statePath(std::string_view name) const;

    [[nodiscard]] std::string absolute(std::string_view path) const;
    [[nodiscard]] std::string relative(std::string_view path) const;

    const std::string root;
    /// Absolute, or empty when there is none.
    std::string configFile;
    Config config;
    Layout layout = Layout::Standard;
    FileTree tree;
    Aliases aliases;

    /// Under a `lest.toml`, `./x` in an `init` file first means the file beside it.
    [[nodiscard]] bool followsLest() const;

private:
    Layout detectLayout();
};

} // namespace mohs
