#include "vm/module_finder.h"

namespace mohs
{

namespace
{

constexpr size_t kMaxRememberedRequests = 20000;

} // namespace

ModuleFinder::ModuleFinder(ModuleCache& cache)
    : cache(cache)
{
}

Result<Module*> ModuleFinder::resolve(std::string_view from, std::string_view request)
{
    key.assign(from).append(1, '\0').append(request);
    if (auto known = resolved.find(key); known != resolved.end())
        return known->second;

    Module& requirer = cache.get(from.starts_with(kEmbeddedPrefix) ? std::string(from) : cache.project.absolute(from));
    MOHS_TRY(Module * module, cache.resolve(requirer, request));
    if (resolved.size() == kMaxRememberedRequests)
        resolved.clear();
    resolved[key] = module;
    return module;
}

Module* ModuleFinder::moduleOf(const PlaceNode& node)
{
    auto [known, isNew] = nodeModules.try_emplace(&node);
    if (isNew)
        known->second = cache.moduleOf(node);
    return known->second;
}

} // namespace mohs
