#include "project/typescript.h"

#include "platform/path.h"
#include "project/discovery.h"
#include "project/source_map.h"
#include "project/tsconfig.h"

namespace mohs
{

namespace
{

bool isTypeScript(std::string_view file)
{
    return isTypeScriptFile(file) && !file.ends_with(".d.ts");
}

bool isSuite(std::string_view file)
{
    static const std::vector<Glob> kSuites = knownGlobs({"**/*.{spec,test,bench}.ts{,x}"});
    return isTypeScript(file) && matchesSpec(kSuites, file);
}

std::string commonAncestor(const Strings& folders)
{
    std::string_view ancestor = folders[0];
    for (const std::string& folder : folders)
        while (!path::isWithin(folder, ancestor) && path::parent(ancestor) != ancestor)
            ancestor = path::parent(ancestor);
    return std::string(ancestor);
}

} // namespace

Result<std::optional<TypeScriptBuild>> TypeScriptBuild::find(Project& project, const Strings& files)
{
    if (!project.tree.isFile(project.absolute("tsconfig.json")) || std::ranges::none_of(files, isSuite))
        return std::nullopt;
    MOHS_TRY(TsConfig config, TsConfig::read(project));

    Strings roots = config.rootDirs.value_or(Strings{config.rootDir.value_or(project.absolute("src"))});
    std::string outDir = config.outDir.value_or(project.absolute("out"));
    TypeScriptBuild build;
    build.project = &project;
    build.rootDir = project.relative(config.rootDir.value_or(commonAncestor(roots)));
    build.outDir = project.relative(outDir);
    build.buildInfo = project.relative(config.buildInfo.value_or(path::child(outDir, "tsconfig.tsbuildinfo")));

    auto holds = [&](const std::string& file)
    {
        return std::ranges::any_of(
            roots, [&](const std::string& root) { return path::isWithin(project.absolute(file), root); }
        );
    };
    for (const std::string& file : files)
    {
        if (!(isTypeScript(file) || isLuauFile(file)) || !holds(file))
            continue;
        // A spec that the build leaves out would silently never run, so it is still expected.
        if (isTypeScript(file) && !isSuite(file) && !config.selects(project.absolute(file)) &&
            !project.tree.isFile(project.absolute(build.outputOf(file))))
            continue;
        if (isTypeScript(file))
            build.sources.push_back(file);
        if (std::string output = build.outputOf(file); output != file)
            build.origins.emplace(std::move(output), file);
    }

    // A game or a model brings its own copy, and a package none.
    bool bringsRuntime = project.tree.isFile(project.absolute("include/RuntimeLib.lua")) ||
                         project.tree.isFile(project.absolute("include/RuntimeLib.luau"));
    for (const char* name :
         {"node_modules/roblox-ts/include/RuntimeLib.lua", "node_modules/roblox-ts/include/RuntimeLib.luau"})
        if (!bringsRuntime && project.tree.isFile(project.absolute(name)))
            build.runtime = name;
    return build;
}

std::string TypeScriptBuild::sourceOf(const std::string& output) const
{
    auto origin = origins.find(output);
    return origin == origins.end() ? output : origin->second;
}

bool TypeScriptBuild::isOutput(std::string_view file) const
{
    return path::isWithin(file, outDir);
}

std::string TypeScriptBuild::outputOf(std::string_view source) const
{
    if (isOutput(source) || (rootDir != "." && !path::isWithin(source, rootDir)))
        return std::string(source);
    std::string output = project->relative(
        path::resolve(project->absolute(outDir), path::relative(project->absolute(source), project->absolute(rootDir)))
    );
    if (!isTypeScript(output))
        return output;

    std::string name(path::name(output));
    name.resize(name.rfind('.'));
    if (name == "index" || name.starts_with("index."))
        name.replace(0, 5, "init");
    output = path::child(path::parent(output), name);
    return output + (project->tree.isFile(project->absolute(output + ".lua")) ? ".lua" : ".luau");
}

Strings TypeScriptBuild::withOutputs(const Strings& files) const
{
    Strings all;
    for (const std::string& file : files)
    {
        if (isSuite(file) && std::ranges::binary_search(sources, file, path::precedes))
            all.push_back(outputOf(file));
        else if (
            !isLuauFile(file) || outputOf(file) == file || !project->tree.isFile(project->absolute(outputOf(file)))
        )
            all.push_back(file);
    }
    std::ranges::sort(all, path::precedes);
    all.erase(std::ranges::unique(all).begin(), all.end());
    return all;
}

Result<> TypeScriptBuild::checkFresh() const
{
    // An incremental build leaves alone an output that would not change, and notes its own time here.
    double builtAt = inspectFile(project->absolute(buildInfo)).modifiedSeconds;
    for (const std::string& source : sources)
    {
        std::string output = outputOf(source);
        FileInfo built = inspectFile(project->absolute(output));
        if (built.kind == FileKind::Missing)
            return fail("{} has not been compiled to {}; run `npx rbxtsc`", source, output);
        if (std::max(built.modifiedSeconds, builtAt) < inspectFile(project->absolute(source)).modifiedSeconds)
            return fail(
                "{} is older than {}; run `npx rbxtsc`, after deleting {} if that is not enough", output, source, outDir
            );
        MOHS_CHECK(checkSourcesAreAsCompiled(*project, output));
    }
    return {};
}

} // namespace mohs
