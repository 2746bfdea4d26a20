#include "modules/module_cache.h"

#include "modules/bytecode_store.h"
#include "modules/resolver.h"
#include "modules/syntax.h"
#include "project/discovery.h"

namespace mohs
{

namespace
{

/// With fewer requires than this, a module gives an idle thread too little to be worth the queue.
constexpr size_t kManyRequests = 4;

} // namespace

ModuleCache::ModuleCache(Project& project, CompileSettings settings)
    : project(project)
    , settings(settings)
{
}

Module& ModuleCache::get(std::string_view path)
{
    std::scoped_lock lock(mutex);
    auto [entry, isNew] = modules.try_emplace(std::string(path));
    Module& module = entry->second;
    if (isNew)
    {
        module.path = path;
        module.index = modules.size() - 1;
        module.embedded = path.starts_with(kEmbeddedPrefix) ? findEmbedded(path) : nullptr;
        module.name = module.embedded ? module.path : project.relative(path);
        module.isMeasured = std::ranges::binary_search(measured, module.name, path::precedes);
    }
    return module;
}

Result<Module*> ModuleCache::resolve(const Module& from, std::string_view request, Strings* tried)
{
    MOHS_TRY(std::string path, resolveRequire(project, from.path, request, tried));
    return &get(path);
}

Module* ModuleCache::moduleOf(const PlaceNode& instance)
{
    if (namesJestGlobals(instance.name) || namesJestGlobals(instance.file))
        return &get(kJestGlobals);
    return instance.isModule() ? &get(instance.file) : nullptr;
}

Module* ModuleCache::follow(const Module& from, const InstanceRoute& route)
{
    if (route.leadsToJestGlobals())
        return &get(kJestGlobals);
    const PlaceNode* instance =
        project.place ? route.follow(*project.place, project.place->instanceOf(from.path)) : nullptr;
    return instance ? moduleOf(*instance) : nullptr;
}

Result<std::string> ModuleCache::sourceOf(const Module& module) const
{
    if (module.embedded)
        return std::string(module.embedded->source);
    Place* place = isLuauFile(module.path) ? nullptr : project.placeForServers().value_or(nullptr);
    const PlaceNode* instance = place ? place->instanceOf(module.path) : nullptr;
    return instance ? readScriptSource(instance->opened()) : readModuleSource(module.path, NodeContent::Luau);
}

std::shared_ptr<const Result<Compiled>> ModuleCache::compile(Module& module)
{
    std::unique_lock lock(module.mutex, std::defer_lock);
    while (!lock.try_lock())
    {
        if (!compileAhead())
        {
            lock.lock();
            break;
        }
    }
    compileLocked(module);
    return module.compiled;
}

void ModuleCache::compileLocked(Module& module)
{
    if (module.compiled)
        return;

    Result<std::string> source = sourceOf(module);
    CompileSettings own{settings.optimizationLevel, module.isMeasured};
    module.compiled = std::make_shared<Result<Compiled>>(
        source ? compileOrRecall(project, module.path, *source, own)
               : fail("cannot read {}: {}", module.name, source.error().message)
    );

    if (const Result<Compiled>& compiled = *module.compiled;
        compiled && compiled->facts.requests.size() + compiled->facts.routes.size() >= kManyRequests)
    {
        std::scoped_lock lock(mutex);
        for (const std::string& request : compiled->facts.requests)
            upcoming.emplace_back([this, &module, request] { return resolve(module, request).value_or(nullptr); });
        for (const InstanceRoute& route : compiled->facts.routes)
            upcoming.emplace_back([this, &module, route] { return follow(module, route); });
    }
}

bool ModuleCache::compileAhead()
{
    std::unique_lock lock(mutex);
    if (upcoming.empty())
        return false;
    // The thread being waited for works from the front.
    std::function<Module*()> find = std::move(upcoming.back());
    upcoming.pop_back();
    lock.unlock();

    if (Module* module = find(); module && !module->embedded)
        if (std::unique_lock owner(module->mutex, std::try_to_lock); owner)
            compileLocked(*module);
    return true;
}

SourceFacts ModuleCache::factsOf(Module& module)
{
    std::scoped_lock lock(module.mutex);
    if (staysWarm)
        compileLocked(module);
    if (module.compiled)
        return *module.compiled ? module.compiled->value().facts : SourceFacts();

    Syntax syntax(sourceOf(module).value_or(""));
    return syntax.parsed.errors.empty() ? gatherFacts(*syntax.parsed.root) : SourceFacts();
}

std::vector<Module*> ModuleCache::forget(const std::function<bool(const Module&)>& hasChanged)
{
    upcoming.clear();
    std::vector<Module*> forgotten;
    for (auto& [path, module] : modules)
    {
        if (!module.embedded && hasChanged(module))
        {
            module.compiled.reset();
            forgotten.push_back(&module);
        }
    }
    return forgotten;
}

void ModuleCache::release(Module& module) const
{
    std::scoped_lock lock(module.mutex);
    if (!staysWarm)
        module.compiled.reset();
}

} // namespace mohs
