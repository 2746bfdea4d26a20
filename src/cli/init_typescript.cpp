#include "cli/init_typescript.h"

#include "platform/json.h"
#include "platform/path.h"
#include "project/tsconfig.h"

namespace mohs
{

namespace
{

/// The first of `packages` that `package.json` depends on.
std::optional<std::string> findDependency(const Project& project, const Strings& packages)
{
    Json manifest = readTextFile(project.absolute("package.json")).and_then(parseJson).value_or(Json());
    for (const std::string& package : packages)
        if (!manifest["dependencies"][package].isNull() || !manifest["devDependencies"][package].isNull())
            return package;
    return std::nullopt;
}

Result<> addPlugin(const Project& project, const TsConfig& config, const std::string& plugin)
{
    if (config.inheritsEditorPlugins)
        return fail("a list of its own would hide the plugins that it inherits");
    MOHS_TRY(std::string file, realPath(project.absolute("tsconfig.json")));
    MOHS_TRY(std::string text, readFile(file));
    MOHS_TRY(std::string edited, withTransformer(text, plugin));
    return writeFileAtomically(file, edited);
}

} // namespace

bool usesRobloxTs(Project& project)
{
    return project.tree.isFile(project.absolute("tsconfig.json")) && findDependency(project, {"roblox-ts"});
}

Result<TypeScriptSetup> setUpTypeScript(Project& project)
{
    std::optional<std::string> package = findDependency(project, {"@mohs/cli", "@mohs/types"});
    if (!package)
        return TypeScriptSetup{"Kept tsconfig.json; for TypeScript's lines and imports, add the package @mohs/cli and "
                               "run `mohs init` again\n"};
    MOHS_TRY(TsConfig config, TsConfig::read(project));
    std::string folder = config.rootDirs ? config.rootDirs->front() : config.rootDir.value_or(project.absolute("src"));
    TypeScriptSetup setup{.sourceFolder = project.relative(folder)};

    std::string plugin = *package + "/plugin";
    auto isOurs = [](const std::string& name) { return name.starts_with("@mohs/"); };
    if (std::ranges::any_of(config.transformers, isOurs))
        setup.report = "Kept tsconfig.json\n";
    else if (Result<> added = addPlugin(project, config, plugin))
        setup.report = format(
            "Added {} to tsconfig.json; delete {} once, so that every file is compiled with it\n",
            plugin,
            project.relative(config.outDir.value_or(project.absolute("out")))
        );
    else
    {
        setup.report = format(
            "Kept tsconfig.json, since {}; add this to compilerOptions.plugins: {{ \"transform\": \"{}\" }}\n",
            added.error().message,
            plugin
        );
        setup.sourceFolder.reset();
    }

    std::string types = path::child(folder, "mohs.d.ts");
    if (inspectFile(types).kind != FileKind::Missing)
        return setup;
    if (Result<> written = createFile(types, format("/// <reference types=\"{}\" />\n", *package)); !written)
        return fail("cannot write {}: {}", project.relative(types), written.error().message);
    setup.report += format("Wrote {}\n", project.relative(types));
    return setup;
}

} // namespace mohs
