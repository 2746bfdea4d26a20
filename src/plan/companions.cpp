#include "plan/companions.h"

#include "platform/path.h"

namespace mohs
{

namespace
{

void attach(PlannedFile& file, const char* setting, const Strings& paths)
{
    if (paths.empty())
        return;
    file.companions.insert(file.companions.end(), paths.begin(), paths.end());
    file.runnerSettings.emplace_back(setting, Json::Array(paths.begin(), paths.end()));
}

Strings jestSnapshotsOf(Project& project, std::string_view spec)
{
    std::string_view name = path::name(spec);
    std::string stem = path::child(path::child(path::parent(spec), "__snapshots__"), name.substr(0, name.rfind('.')));
    for (const char* ending : {".snap.lua", ".snap.luau"})
        if (project.tree.isFile(project.absolute(stem + ending)))
            return {stem + ending};
    return {};
}

} // namespace

Result<> attachCompanions(Project& project, const Inventory& inventory, Plan& plan)
{
    Strings initSpecs;
    bool hasJestSnapshots = false;
    for (const std::string& file : inventory.files)
    {
        if (path::name(file) == "init.spec.lua" || path::name(file) == "init.spec.luau")
            initSpecs.push_back(file);
        hasJestSnapshots |= contains(file, ".snap.lua");
    }
    std::ranges::stable_sort(initSpecs, {}, [](const std::string& file) { return path::parent(file).size(); });

    bool runsTypeScript = false;
    for (PlannedSuite& suite : plan.suites)
    {
        for (PlannedFile& file : suite.files)
        {
            Strings above;
            for (const std::string& init : initSpecs)
                if (init != file.path && (path::parent(init).empty() || path::isWithin(file.path, path::parent(init))))
                    above.push_back(init);
            attach(file, "initSpecs", above);
            if (hasJestSnapshots)
                attach(file, "jestSnapshots", jestSnapshotsOf(project, file.path));

            if (const JestConfig* jest = inventory.jestConfigFor(file.path))
            {
                attach(file, "setupFiles", jest->setupFiles);
                file.runnerSettings.emplace_back("jest", jest->runnerSettings);
            }

            bool isCompiled = inventory.typeScript && inventory.typeScript->isOutput(file.path);
            runsTypeScript |= isCompiled;
            if (isCompiled && !inventory.typeScript->runtime.empty())
                attach(file, "typeScriptRuntime", {inventory.typeScript->runtime});
        }
    }
    return runsTypeScript ? inventory.typeScript->checkFresh() : Result<>();
}

} // namespace mohs
