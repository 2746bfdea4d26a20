#pragma once

#include "modules/require_graph.h"
#include "plan/plan.h"

// What the shards of one run must agree on. Line ends do not count, since a checkout on Windows changes them.
namespace mohs
{

/// Stands for the project's sources and configuration, and for every module that the plan may load.
uint64_t hashCode(
    const Plan& plan, const Inventory& inventory, ModuleCache& modules, RequireGraph& graph, unsigned workers
);

/// By name, the snapshot and replay files that these folders have now.
std::map<std::string, std::string> hashStoredFiles(const Project& project, const std::set<std::string>& folders);

} // namespace mohs
