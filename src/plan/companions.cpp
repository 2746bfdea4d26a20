#include "plan/companions.h"

#include "platform/stored_paths.h"
#include "project/source_map.h"

namespace mohs
{

namespace
{

Strings jestSnapshotsOf(Project& project, const std::string& spec)
{
    std::string asFile = folderSpecAsFile(spec).value_or(spec);
    std::string_view name = path::name(asFile);
    std::string stem = path::child(path::child(path::parent(asFile), kSnapshotFolder), name.substr(0, name.rfind('.')));
    for (const char* ending : {".snap.lua", ".snap.luau"})
        if (project.tree.isFile(project.absolute(stem + ending)))
            return {stem + ending};
    return {};
}

Result<Strings> findSetupFiles(Project& project, const Inventory& inventory, const PlannedSuite& suite)
{
    Strings files;
    for (const std::string& entry : suite.setup)
    {
        std::string file = project.relative(project.absolute(entry));
        if (inventory.typeScript)
            file = inventory.typeScript->outputOf(file);
        if (!isLuauFile(file) || !project.tree.isFile(project.absolute(file)))
            return fail(
                "setup names {}, which is no Luau file; give its whole path from the root.{}",
                entry,
                suggestion(file, inventory.files)
            );
        appendNew(files, {file});
    }
    return files;
}

/// For a spec that no source is known to compile to. It may be what a deleted one has left behind.
Result<> checkNotOrphan(const Project& project, const Inventory& inventory, const std::string& spec)
{
    MOHS_CHECK(checkSourcesAreAsCompiled(project, spec));
    const std::optional<TypeScriptBuild>& build = inventory.typeScript;
    if (!build || !build->isOutput(spec))
        return {};
    auto mayHoldSource = [&](const std::string& skipped) { return path::isWithin(spec, build->outputOf(skipped)); };
    if (readTextFile(project.absolute(spec)).value_or("").starts_with("-- Compiled with roblox-ts") &&
        std::ranges::none_of(inventory.skipped, mayHoldSource))
        return fail("{} was compiled from a source that is gone; delete it, or run `npx rbxtsc`", spec);
    return {};
}

/// What the folders of the specs hold, each looked at once.
class Folders
{
public:
    struct Facts
    {
        /// Its own and those above it, outermost first.
        Strings initSpecs;
        bool hasSnapshots = false;
    };

    explicit Folders(Project& project)
        : project(project)
    {
    }

    const Facts& at(std::string_view folder)
    {
        if (auto entry = known.find(folder); entry != known.end())
            return entry->second;

        Facts facts;
        if (path::parent(folder) != folder)
            facts.initSpecs = at(path::parent(folder)).initSpecs;
        std::string absolute = project.absolute(folder);
        for (const char* name : {"init.spec.lua", "init.spec.luau"})
            if (project.tree.isFile(path::child(absolute, name)))
                facts.initSpecs.push_back(path::child(folder, name));
        facts.hasSnapshots = project.tree.find(absolute, kSnapshotFolder) != nullptr;
        return known.emplace(folder, std::move(facts)).first->second;
    }

private:
    Project& project;
    StringMap<Facts> known;
};

} // namespace

Result<> attachCompanions(Project& project, const Inventory& inventory, Plan& plan)
{
    Folders folders(project);
    bool runsTypeScript = false;
    bool hasTsConfig = project.tree.isFile(project.absolute("tsconfig.json"));
    for (PlannedSuite& suite : plan.suites)
    {
        MOHS_TRY(Strings setupFiles, findSetupFiles(project, inventory, suite));
        for (PlannedFile& file : suite.files)
        {
            file.companions.setupFiles = setupFiles;
            const Folders::Facts& folder = folders.at(path::parent(file.path));
            file.companions.initSpecs = folder.initSpecs;
            std::erase(file.companions.initSpecs, file.path);
            if (folder.hasSnapshots || folderSpecAsFile(file.path))
                file.companions.jestSnapshots = jestSnapshotsOf(project, file.path);

            if (const JestConfig* jest = inventory.jestConfigs.governing(file.path))
            {
                appendNew(file.companions.setupFiles, jest->setupFiles);
                file.jest = jest->runnerSettings;
            }

            bool isCompiled = inventory.typeScript && inventory.typeScript->isOutput(file.path);
            runsTypeScript |= isCompiled;
            if (isCompiled)
                file.source = inventory.sourceOf(file.path);
            if (hasTsConfig && file.sourceOrPath() == file.path)
                MOHS_CHECK(checkNotOrphan(project, inventory, file.path));
            if (isCompiled && !inventory.typeScript->runtime.empty())
                file.companions.typeScriptRuntime = {inventory.typeScript->runtime};
        }
    }
    return runsTypeScript ? inventory.typeScript->checkFresh() : Result<>();
}

} // namespace mohs
