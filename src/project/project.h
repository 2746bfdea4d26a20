#pragma once

#include "project/aliases.h"
#include "project/config.h"
#include "project/place.h"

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

    /// The same, for the project that `folder` is anywhere in.
    static Result<std::unique_ptr<Project>> find(
        const std::string& folder,
        const std::optional<std::string>& configPath,
        std::function<void(const std::string&)> onList = {}
    );

    explicit Project(std::string root);

    /// Reads `.env`. Its variables never enter our own environment, where they could redirect the API key.
    Result<> loadDotEnv();
    /// From the real environment, or else from `.env`.
    [[nodiscard]] std::optional<std::string> variable(const std::string& name) const;
    /// What `.env` adds for the programs that we start, as `NAME=value`.
    [[nodiscard]] Strings childEnvironment() const;
    /// Whether `CI` is set to anything but nothing, `0` or `false`.
    [[nodiscard]] bool isContinuousIntegration() const;

    /// Makes `.mohs/`, which ignores itself in git, and returns the path of `name` in it.
    [[nodiscard]] Result<std::string> statePath(std::string_view name) const;

    [[nodiscard]] std::string absolute(std::string_view path) const;
    [[nodiscard]] std::string relative(std::string_view path) const;

    const std::string root;
    /// Absolute, or empty when there is none.
    std::string configFile;
    Config config;
    Layout layout = Layout::Standard;
    Globals globals = Globals::Plain;
    FileTree tree;
    Aliases aliases;
    /// Null until `mapPlace`, and where nothing needs it.
    std::unique_ptr<Place> place;

    /// The Rojo project that was asked for by name, or empty.
    std::string rojoFile;
    /// The `.rbxl` or `.rbxlx` that gives the tree where no Rojo project does. Absolute, or empty.
    std::string placeFile;

    /// Builds the tree of instances, from `projectFile` (absolute) if that is given. `specs`, and the Rojo projects of
    /// subfolders, are relative to the root.
    Result<> mapPlace(const std::string& projectFile, const Strings& specs, const Strings& subprojects);
    /// For a project whose root shows no sign of Roblox: takes the tree and the globals if a subproject maps a spec.
    void adoptSubproject(const Strings& specs, const Strings& subprojects);
    /// `place`, or where there is none, one that is made on first use. Safe from any thread.
    Result<Place*> placeForServers();
    /// Files may have come or gone.
    void forgetPlaceForServers() { serversPlace.reset(); }

    /// Under a `lest.toml`, `./x` in an `init` file first means the file beside it.
    [[nodiscard]] bool followsLest() const;

private:
    bool dependsOn(std::string_view package);
    Layout detectLayout();
    Globals detectGlobals();
    bool isPesdeForRoblox();
    [[nodiscard]] Strings allAbsolute(const Strings& paths) const;

    /// `package.json`, once it has been read.
    std::optional<Json> manifest;
    StringMap<std::string> dotEnv;
    std::mutex serversPlaceMutex;
    std::unique_ptr<Place> serversPlace;
};

} // namespace mohs
