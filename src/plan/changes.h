#pragma once

#include "modules/require_graph.h"
#include "plan/plan.h"

namespace mohs
{

/// Whether a change to this file could alter any spec: configuration, aliases, a Rojo project or a lock file.
bool affectsEverything(const Project& project, const std::string& path);

/// Fills `changes` with what git says has changed since `reference` and HEAD parted, and returns those paths.
Result<Strings> changedSince(
    const Project& project, const Inventory& inventory, const std::string& reference, ChangeSet& changes
);

/// Adds a path to the set. A snapshot or replay file counts as a change to its spec.
void addChange(ChangeSet& changes, const Project& project, const std::string& path, bool cameOrWent);

/// Whether the changes could alter a module that the plan was made from.
bool affectsPlan(const Plan& plan, ModuleCache& modules, RequireGraph& graph, const ChangeSet& changes);

/// Reads every module that the plan's files may load.
void coverPlan(RequireGraph& graph, ModuleCache& modules, const Plan& plan);

/// Leaves in the plan the files that the changes could break.
void keepAffected(Plan& plan, ModuleCache& modules, RequireGraph& graph, const ChangeSet& changes);

} // namespace mohs
