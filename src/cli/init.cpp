#include "cli/commands.h"

#include "cli/init_typescript.h"
#include "modules/embedded.h"
#include "plan/plan.h"
#include "platform/path.h"
#include "project/discovery.h"

namespace mohs
{

namespace
{

constexpr std::string_view kAlias = R"("mohs": "./.mohs/api")";

/// A declared suite would hide the specs that are later put elsewhere, and those that a `jest.config` picks.
constexpr std::string_view kSuitesHint =
    R"(# Every *.spec.luau and *.test.luau runs. Once you declare suites, only what they include does:
# [suites.unit]
# include = ["src/**/*.spec.luau"]
)";

constexpr std::string_view kSimulation =
    R"(# Each spec runs on a simulated server, with Vector3, Enum, Instances and Roblox's services.
# With "roblox", it gets only script and game, and whatever else it uses needs the real engine.
globals = "simulated"

)";

constexpr std::string_view kFirstSpec = R"(local T = require("@mohs")
local describe, it, expect = T.describe, T.it, T.expect

describe("example", function()
	it("adds", function()
		expect(1 + 1).toBe(2)
	end)
end)
)";

constexpr std::string_view kFirstTypeScriptSpec = R"(import { describe, expect, it } from "@mohs";

describe("example", () => {
	it("adds", () => {
		expect(1 + 1).toBe(2);
	});
});
)";

class Scaffold
{
public:
    explicit Scaffold(Project& project)
        : project(project)
    {
    }

    Result<std::string> write()
    {
        MOHS_TRY(Discovery found, discoverFiles(project.tree, project.root));
        bool hasSpecs = std::ranges::any_of(
            found.files, [&](const std::string& file) { return matchesSpec(specGlobs, file) || isJestConfig(file); }
        );
        bool hasSrc = project.tree.kindOf(project.absolute("src")) == FileKind::Folder;

        MOHS_CHECK(writeConfig(hasSrc));
        TypeScriptSetup typeScript;
        if (usesRobloxTs(project))
        {
            MOHS_TRY(typeScript, setUpTypeScript(project));
            report += typeScript.report;
        }
        if (!hasSpecs)
            MOHS_CHECK(writeFirstSpec(hasSrc, typeScript.sourceFolder));
        MOHS_CHECK(writeTypes());
        MOHS_CHECK(writeAlias());
        return report +
               (typeScript.sourceFolder ? "Run `npx rbxtsc`, and then `mohs`.\n" : "Run `mohs`, or `mohs --watch`.\n");
    }

private:
    Result<> create(const std::string& name, std::string_view contents)
    {
        Result<> written = createFile(project.absolute(name), contents);
        if (!written)
            return fail("cannot write {}: {}", name, written.error().message);
        report += format("Wrote {}\n", name);
        return {};
    }

    Result<> writeConfig(bool hasSrc)
    {
        if (!project.configFile.empty())
        {
            report += format("Kept {}\n", project.relative(project.configFile));
            return {};
        }

        std::string config = project.layout == Layout::Hexagon ? "layout = \"hexagon\"\n\n" : "";
        if (project.globals == Globals::Roblox)
            config += kSimulation;
        config += kSuitesHint;
        if (hasSrc)
            config += "\n[coverage]\ninclude = [\"src/**\"]\n";
        return create("mohs.toml", config);
    }

    Result<> writeFirstSpec(bool hasSrc, const std::optional<std::string>& typeScriptFolder)
    {
        std::string_view name = project.layout == Layout::Hexagon ? "example.local.spec.luau" : "example.spec.luau";
        std::string file = path::child(hasSrc ? "src" : "", name);
        const std::vector<SuiteConfig>& suites = project.config.suites;
        if (!suites.empty() &&
            std::ranges::none_of(suites, [&](const SuiteConfig& suite) { return matchesAny(suite.include, file); }))
            return {};
        if (!typeScriptFolder)
            return create(file, kFirstSpec);

        // A game's Rojo project maps the folders inside the output, and not the output itself.
        std::string folder = path::child(*typeScriptFolder, "shared");
        if (project.tree.kindOf(project.absolute(folder)) != FileKind::Folder)
            folder = *typeScriptFolder;
        return create(path::child(folder, replaceAll(name, ".luau", ".ts")), kFirstTypeScriptSpec);
    }

    /// The framework's own source, so that the types can never differ from it.
    Result<> writeTypes()
    {
        MOHS_TRY(std::string folder, project.statePath("api"));
        for (const EmbeddedModule& module : embeddedModules())
        {
            std::string file = format("{}/{}.luau", folder, module.path.substr(kEmbeddedPrefix.size()));
            if (readFile(file).value_or("") == module.source)
                continue;
            if (Result<> written = writeFileAtomically(file, module.source); !written)
                return fail("cannot write {}: {}", project.relative(file), written.error().message);
        }
        report += "Typed modules for your editor are in .mohs/api; `mohs init` renews them\n";
        return {};
    }

    Result<> writeAlias()
    {
        for (const char* name : {".luaurc", ".config.luau"})
        {
            if (project.tree.kindOf(project.absolute(name)) == FileKind::Missing)
                continue;
            bool hasAlias = project.aliases.find(project.root, "mohs").value_or(std::nullopt).has_value();
            report += hasAlias ? format("Kept {}\n", name)
                               : format("Kept {}; for completion, add this to its aliases: {}\n", name, kAlias);
            return {};
        }
        return create(".luaurc", format("{{\n\t\"aliases\": {{\n\t\t{}\n\t}}\n}}\n", kAlias));
    }

    Project& project;
    std::vector<Glob> specGlobs = knownGlobs({kDefaultSpecGlob, "**/*.{spec,test}.ts{,x}"});
    std::string report;
};

} // namespace

int initCommand(const Options& options, const std::string& folder)
{
    if (!options.arguments.empty())
        return refuse({"mohs init takes no arguments; run it in the project's root"});
    Result<std::string> report =
        Project::open(folder, options.config).and_then([](const auto& project) { return Scaffold(*project).write(); });
    if (!report)
        return refuse(report.error());
    return writeAll(1, printable(*report)) ? 0 : 2;
}

} // namespace mohs
