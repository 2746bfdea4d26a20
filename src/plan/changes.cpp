#include "plan/changes.h"

#include "platform/path.h"
#include "platform/stored_paths.h"
#include "project/discovery.h"
#include "project/git.h"

namespace mohs
{

bool affectsEverything(const Project& project, const std::string& path)
{
    bool isPlaceValue = project.place && path.ends_with(".txt") &&
                        (inspectFile(path).kind == FileKind::Missing || project.place->instanceOf(path));
    // Any spec may come to a model through a simulated server, which no require shows.
    const PlaceNode* instance = project.place && !isLuauFile(path) ? project.place->instanceOf(path) : nullptr;
    bool isModel = (instance && instance->model) || path == project.placeFile;
    return isPlaceValue || isModel || path == project.configFile || path == project.rojoFile ||
           isConfigurationName(path::name(path));
}

void addChange(ChangeSet& changes, const Project& project, const std::string& path, bool cameOrWent)
{
    if (std::optional<std::string> spec = specOfStoredFile(path))
    {
        changes.addStoredOf(*spec);
        return;
    }
    changes.add(path);

    // Jest's `.snap.lua` is a module, which its spec no longer loads once it is gone.
    std::string_view name = path::name(path);
    if (size_t ending = name.rfind(".snap.lua"); ending != std::string_view::npos && isStoredFolder(path::parent(path)))
    {
        std::string stem = path::child(path::parent(path::parent(path)), name.substr(0, ending));
        for (const char* rest : {".lua", ".luau", "/init.lua", "/init.luau"})
            changes.addStoredOf(stem + rest);
    }
    const PlaceNode* instance = project.place && !isLuauFile(path) ? project.place->instanceOf(path) : nullptr;
    // A submodule or a link is one path, whatever has changed behind it.
    changes.altersTree |= cameOrWent || path.ends_with(".txt") ||
                          (instance && instance->content == NodeContent::Text) ||
                          inspectFile(path).kind == FileKind::Folder;
}

Result<Strings> changedSince(
    const Project& project, const Inventory& inventory, const std::string& reference, ChangeSet& changes
)
{
    MOHS_TRY(GitChanges git, readGitChanges(project.root, reference));
    std::set<std::string> cameOrWent(git.cameOrWent.begin(), git.cameOrWent.end());
    for (const std::string& path : git.changed)
        addChange(changes, project, path, cameOrWent.contains(path));

    // An ignored module may be built from anything, as roblox-ts builds its output. Packages have lock files instead.
    auto visible = std::make_shared<PathSet>();
    for (const std::string& path : git.visible)
        visible->insert(path);
    changes.isUnseen = [visible, &project](const std::string& file)
    { return !visible->touches(file) && !isInPackageFolder(project.relative(file)); };
    // A replay that git ignores may be new.
    for (const std::string& file : inventory.storedFiles)
        if (std::string path = project.absolute(file); !visible->touches(path))
            addChange(changes, project, path, false);
    return std::move(git.changed);
}

void coverPlan(RequireGraph& graph, ModuleCache& modules, const Plan& plan)
{
    std::vector<Module*> specs;
    for (const std::string& file : plan.configModules)
        specs.push_back(&modules.inProject(file));
    for (const PlannedSuite& suite : plan.suites)
    {
        for (const PlannedFile& file : suite.files)
        {
            specs.push_back(&modules.inProject(file.path));
            for (const std::string& companion : file.companions.all())
                specs.push_back(&modules.inProject(companion));
        }
    }
    graph.cover(specs);
}

bool affectsPlan(const Plan& plan, ModuleCache& modules, RequireGraph& graph, const ChangeSet& changes)
{
    if (plan.configModules.empty())
        return false;
    coverPlan(graph, modules, {.configModules = plan.configModules});
    std::vector<bool> affected = graph.affectedBy(changes);
    auto isAffected = [&](const std::string& file) -> bool { return affected[modules.inProject(file).index]; };
    return std::ranges::any_of(plan.configModules, isAffected);
}

void keepAffected(Plan& plan, ModuleCache& modules, RequireGraph& graph, const ChangeSet& changes)
{
    coverPlan(graph, modules, plan);
    std::vector<bool> affected = graph.affectedBy(changes);
    auto isAffected = [&](const std::string& file) -> bool { return affected[modules.inProject(file).index]; };
    auto mayBreak = [&](const PlannedFile& file)
    {
        return isAffected(file.path) || std::ranges::any_of(file.companions.all(), isAffected) ||
               changes.touchesStoredOf(modules.project.absolute(file.sourceOrPath())) ||
               changes.touchesStoredOf(modules.project.absolute(file.path));
    };

    // A spec in an engine can reach all that the place holds, and one in a shared VM all that the others leave there.
    std::set<std::string> wholeSuites;
    for (const PlannedSuite& suite : plan.suites)
    {
        bool sharesAll = suite.isolation == Isolation::Run;
        if ((runsInEngine(suite.backend) && !changes.empty()) ||
            (sharesAll && (changes.altersTree || std::ranges::any_of(suite.files, mayBreak))))
            wholeSuites.insert(suite.name);
    }
    plan.keepIf([&](const PlannedSuite& suite, const PlannedFile& file)
                { return wholeSuites.contains(suite.name) || mayBreak(file); });
}

} // namespace mohs
