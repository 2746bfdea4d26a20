#include "plan/changes.h"

#include "platform/path.h"
#include "platform/stored_paths.h"
#include "project/discovery.h"
#include "project/git.h"

namespace mohs
{

bool affectsEverything(const Project& project, const std::string& path)
{
    static const std::vector<Glob> kShapingFiles = knownGlobs({
        "{mohs,lest,wally,pesde,rokit,aftman,foreman}.toml",
        ".{luaurc,config.luau,env,gitmodules}",
        "*.project.json{,c}",
        "{jest.config,init.spec}.lua{,u}",
        "*.{meta,model}.json{,c}",
        "{package,package-lock,tsconfig}.json",
        "{wally,pesde,yarn,bun}.lock",
        "pnpm-lock.yaml",
        "tessera.config.ts",
    });
    bool isPlaceValue = project.place && path.ends_with(".txt") &&
                        (inspectFile(path).kind == FileKind::Missing || project.place->instanceOf(path));
    return isPlaceValue || path == project.configFile || matchesAny(kShapingFiles, path::name(path));
}

void addChange(ChangeSet& changes, const std::string& path)
{
    changes.add(specOfSnapshotFile(path).value_or(specOfReplayFile(path).value_or(path)));
}

Result<Strings> changedSince(const Project& project, const std::string& reference, ChangeSet& changes)
{
    MOHS_TRY(GitChanges git, readGitChanges(project.root, reference));
    for (const std::string& path : git.changed)
        addChange(changes, path);

    // An ignored module may be built from anything, as roblox-ts builds its output. Packages have lock files instead.
    auto visible = std::make_shared<PathSet>();
    for (const std::string& path : git.visible)
        visible->insert(path);
    changes.isUnseen = [visible, &project](const std::string& file)
    { return !visible->touches(file) && !isInPackageFolder(project.relative(file)); };
    return std::move(git.changed);
}

void coverPlan(RequireGraph& graph, ModuleCache& modules, const Plan& plan)
{
    std::vector<Module*> specs;
    for (const PlannedSuite& suite : plan.suites)
    {
        for (const PlannedFile& file : suite.files)
        {
            specs.push_back(&modules.inProject(file.path));
            for (const std::string& companion : file.companions)
                specs.push_back(&modules.inProject(companion));
        }
    }
    graph.cover(specs);
}

void keepAffected(Plan& plan, ModuleCache& modules, RequireGraph& graph, const ChangeSet& changes)
{
    coverPlan(graph, modules, plan);
    std::vector<bool> affected = graph.affectedBy(changes);
    auto isAffected = [&](const std::string& file) -> bool { return affected[modules.inProject(file).index]; };
    plan.keepIf(
        [&](const PlannedSuite& suite, const PlannedFile& file)
        {
            // A spec in an engine can reach all that the place holds.
            if (runsInEngine(suite.backend))
                return !changes.empty();
            return isAffected(file.path) || std::ranges::any_of(file.companions, isAffected);
        }
    );
}

} // namespace mohs
