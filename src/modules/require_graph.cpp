#include "modules/require_graph.h"

#include "modules/resolver.h"
#include "modules/syntax.h"
#include "platform/path.h"
#include "platform/thread.h"
#include "project/discovery.h"

#include <utility>

namespace mohs
{

void ChangeSet::add(const std::string& path)
{
    insert(path);
    // A name without a dot may be a folder of modules, even if it is gone.
    hasModules |= isModuleFile(path) || !contains(path::name(path), ".") || inspectFile(path).kind == FileKind::Folder;
    if (!isLuauFile(path))
        return;

    std::string target = path.substr(0, path.rfind('.'));
    if (path::name(target) == "init")
        targets.emplace(path::parent(target));
    targets.insert(std::move(target));
}

bool PathSet::touches(std::string_view file) const
{
    for (; !paths.contains(file); file = path::parent(file))
        if (path::parent(file) == file)
            return false;
    return true;
}

RequireGraph::RequireGraph(ModuleCache& modules, unsigned workers)
    : modules(modules)
    , workers(workers)
{
}

RequireGraph::Node RequireGraph::read(Module& module) const
{
    Node node{.module = &module, .realPath = modules.project.tree.followLinks(module.path, modules.project.root)};
    if (!node.realPath.empty())
        std::ignore = modules.project.tree.list(path::parent(node.realPath));

    SourceFacts facts = modules.factsOf(module);
    node.mayLoadAnything = facts.computesRequests;
    if (facts.computesMocks)
        node.readsTree = true;
    facts.requests.insert(facts.requests.end(), facts.possibleRequests.begin(), facts.possibleRequests.end());
    for (const std::string& request : facts.requests)
    {
        node.mayReadAnything |= runtimeProviding(request).has_value();
        Module* required = modules.resolve(module, request, &node.targets).value_or(nullptr);
        if (required && !required->embedded)
            node.required.push_back(required);
        // Every simulated server has a copy of the tree.
        if (required && required->path.starts_with("@mohs/sim/"))
            node.readsTree = true;
    }
    for (const InstanceRoute& route : facts.routes)
    {
        // What a route fails to find may be a module that has just been removed.
        Module* required = modules.follow(module, route);
        node.mayLoadAnything |= !required;
        if (required && !required->embedded)
            node.required.push_back(required);
    }
    node.mayLoadAnything |= std::ranges::find(node.targets, kAnyTarget) != node.targets.end();
    return node;
}

bool RequireGraph::findWhetherReadsTree(const Module& module) const
{
    std::string source = modules.sourceOf(module).value_or("");
    Syntax syntax(source);
    if (!syntax.parsed.errors.empty())
        return false;
    TreeUses uses = findTreeUses(*syntax.parsed.root);
    Place* place = modules.project.place.get();
    if (!place)
        return !uses.inspected.empty();

    // Such as RunService, behind which the project has nothing.
    auto staysInEngine = [&](const InstanceRoute& route)
    {
        auto descends = [](const InstanceRoute::Step& step) { return step.kind == InstanceRoute::Step::Child; };
        if (!route.startsAtGame || route.steps.empty() || !std::ranges::all_of(route.steps, descends))
            return false;
        const std::string& service = route.steps[0].name;
        auto isService = [&](const PlaceNode* child) { return child->name == service || child->className == service; };
        return std::ranges::none_of(place->game().opened().children, isService);
    };
    auto isSafeToKeep = [&](const InstanceRoute& route)
    { return staysInEngine(route) || route.follow(*place, place->instanceOf(module.path)); };
    return !std::ranges::all_of(uses.inspected, staysInEngine) || !std::ranges::all_of(uses.kept, isSafeToKeep);
}

void RequireGraph::cover(const std::vector<Module*>& roots)
{
    std::vector<bool> seen;
    std::vector<Module*> level;
    auto visit = [&](Module* module)
    {
        seen.resize(std::max(seen.size(), module->index + 1));
        nodes.resize(std::max(nodes.size(), module->index + 1));
        if (!seen[module->index])
            level.push_back(module);
        seen[module->index] = true;
    };
    std::ranges::for_each(roots, visit);

    while (!level.empty())
    {
        std::vector<Module*> current = std::exchange(level, {});
        std::vector<Module*> unread = current;
        std::erase_if(unread, [&](const Module* module) { return nodes[module->index].module != nullptr; });

        forEachInParallel(unread.size(), workers, [&](size_t i) { nodes[unread[i]->index] = read(*unread[i]); });

        for (const Module* module : current)
            for (size_t i = 0; i < nodes[module->index].required.size(); ++i)
                visit(nodes[module->index].required[i]);
    }
}

bool RequireGraph::isChanged(const Node& node, const ChangeSet& changes)
{
    if (node.mayReadAnything || (node.mayLoadAnything && changes.touchesModules()))
        return true;
    if (changes.altersTree && node.readsTree.value_or(true))
        return true;
    if (changes.touches(node.module->path) || (!node.realPath.empty() && changes.touches(node.realPath)))
        return true;
    if (changes.isUnseen && changes.isUnseen(node.realPath.empty() ? node.module->path : node.realPath))
        return true;
    return std::ranges::any_of(node.targets, [&](const std::string& target) { return changes.redirects(target); });
}

std::vector<bool> RequireGraph::affectedBy(const ChangeSet& changes)
{
    auto learnOfTree = [&](size_t index)
    {
        if (Node& node = nodes[index]; node.module && !node.readsTree)
            node.readsTree = findWhetherReadsTree(*node.module);
    };
    if (changes.altersTree)
        forEachInParallel(nodes.size(), workers, learnOfTree);

    std::vector<bool> affected(nodes.size());
    std::vector<std::vector<size_t>> dependents(nodes.size());
    std::vector<size_t> pending;
    for (size_t index = 0; index < nodes.size() && !changes.empty(); ++index)
    {
        for (const Module* required : nodes[index].required)
            dependents[required->index].push_back(index);
        if (nodes[index].module && isChanged(nodes[index], changes))
            pending.push_back(index);
    }

    while (!pending.empty())
    {
        size_t index = pending.back();
        pending.pop_back();
        if (!affected[index])
            pending.insert(pending.end(), dependents[index].begin(), dependents[index].end());
        affected[index] = true;
    }
    return affected;
}

std::vector<const Module*> RequireGraph::coveredModules() const
{
    std::vector<const Module*> covered;
    for (const Node& node : nodes)
        if (node.module)
            covered.push_back(node.module);
    return covered;
}

void RequireGraph::forget(const ChangeSet& changes)
{
    auto hasChanged = [&](const Module& module)
    {
        // Only a computed require leaves a module outside the graph, where its real path is unknown.
        if (module.index >= nodes.size() || !nodes[module.index].module)
            return true;
        const std::string& realPath = nodes[module.index].realPath;
        return changes.touches(module.path) || (!realPath.empty() && changes.touches(realPath));
    };
    for (const Module* module : modules.forget(hasChanged))
        if (module->index < nodes.size())
            nodes[module->index] = {};
}

} // namespace mohs
