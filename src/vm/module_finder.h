#pragma once

#include "modules/module_cache.h"

namespace mohs
{

/// Finds the modules that one worker's requires name. It remembers them across VMs, which spares the workers a shared
/// lock.
class ModuleFinder
{
public:
    explicit ModuleFinder(ModuleCache& cache);

    /// `from` is a module's name, as messages show it.
    Result<Module*> resolve(std::string_view from, std::string_view request);
    /// Null when the node is no module.
    Module* moduleOf(const PlaceNode& node);

private:
    ModuleCache& cache;
    StringMap<Module*> resolved;
    std::string key;
    std::unordered_map<const PlaceNode*, Module*> nodeModules;
};

} // namespace mohs
