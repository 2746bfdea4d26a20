#include "plan/fingerprint.h"

#include "plan/changes.h"
#include "platform/hash.h"
#include "platform/thread.h"
#include "project/stored_files.h"

#include <numeric>

namespace mohs
{

namespace
{

std::string readWithPlainLineEnds(const std::string& file)
{
    return replaceAll(readFile(file).value_or(""), "\r\n", "\n");
}

/// Absolute paths.
std::set<std::string> filesThatMatter(const Inventory& inventory, Project& project, const RequireGraph& graph)
{
    std::set<std::string> files = {project.configFile, project.rojoFile};
    for (const std::string& file : inventory.files)
        if (isLuauFile(file) || isTypeScriptFile(file) || isConfigurationName(path::name(file)))
            files.insert(project.absolute(file));
    // `.env` holds secrets, and may rightly differ between machines.
    for (const std::string& entry : inventory.skipped)
        if (path::name(entry) != ".env" && isConfigurationName(path::name(entry)))
            files.insert(project.absolute(entry));
    for (const Module* module : graph.coveredModules())
        files.insert(module->path);

    // A computed require can reach these. Without a project, the tree also holds each machine's logs.
    if (project.place)
        for (std::string& file : project.place->mappedFiles())
            if (project.place->hasProject() || isModuleFile(file))
                files.insert(std::move(file));
    return files;
}

} // namespace

uint64_t hashCode(
    const Plan& plan, const Inventory& inventory, ModuleCache& modules, RequireGraph& graph, unsigned workers
)
{
    Project& project = modules.project;
    coverPlan(graph, modules, plan);
    std::set<std::string> unique = filesThatMatter(inventory, project, graph);
    Strings files(unique.begin(), unique.end());

    std::vector<uint64_t> hashes(files.size());
    auto hashFile = [&](size_t index)
    {
        std::string text = readWithPlainLineEnds(files[index]);
        // An earlier shard's report may lie in the tree, or an empty file that the shell has made for this one's.
        if (!isLuauFile(files[index]) && (text.empty() || text.starts_with(R"({"kind":)")))
            return;
        // What is outside the project may be in another place on each machine.
        bool isInside = path::isWithin(files[index], project.root);
        hashes[index] = stableHash(text, stableHash(isInside ? project.relative(files[index]) : ""));
    };
    forEachInParallel(files.size(), workers, hashFile);
    return std::accumulate(hashes.begin(), hashes.end(), uint64_t{0});
}

std::map<std::string, std::string> hashStoredFiles(const Project& project, const std::set<std::string>& folders)
{
    std::map<std::string, std::string> hashes;
    for (const std::string& folder : folders)
        for (const std::string& file : listStoredFiles(project, folder))
            hashes[file] = format("{:016x}", stableHash(readWithPlainLineEnds(project.absolute(file))));
    return hashes;
}

} // namespace mohs
