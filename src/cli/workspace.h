#pragma once

#include "backends/backend.h"
#include "cli/options.h"
#include "modules/require_graph.h"

namespace mohs
{

/// A project with the user's selection planned. One run uses it once; a watcher keeps it warm.
class Workspace
{
public:
    /// `folder` is the working folder.
    Workspace(std::unique_ptr<Project> project, const Options& options, std::string folder);

    /// Finds the files and plans the selection, again if files have come or gone.
    Result<> makePlan();

    /// Runs `plan`, which is this workspace's or a part of it. `changes` says why it is a part, if it is.
    Result<> execute(Plan plan, const Options& options, const ChangeSet* changes, Run& run);

    [[nodiscard]] RunSettings settingsFor(const Options& options) const;

    const std::unique_ptr<Project> project;
    ModuleCache modules;
    RequireGraph graph;
    Inventory inventory;
    Plan plan;

private:
    Result<> takeInventory();
    Result<> mapPlace();
    Result<> readJestConfigs();
    void chooseMeasuredFiles();
    void finishCoverage(const ChangeSet* changes, Run& run);

    Selection selection;
    std::string rojoProject;
    std::optional<std::string> placeEnvironment;
    std::optional<std::string> placeName;
    Strings warnings;
    /// What was moved, until a run has said so.
    Strings moveNotes;
    bool movesStoredFiles;
    bool measuresCoverage;
    unsigned workers;
};

} // namespace mohs
