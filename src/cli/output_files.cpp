#include "cli/output_files.h"

#include "platform/output.h"
#include "platform/path.h"
#include "project/discovery.h"

#include <set>

namespace mohs
{

namespace
{

std::string withLinksFollowed(const std::string& file)
{
    return realPath(file).value_or(file);
}

/// What the name alone says that the file is, if that is nothing a report may replace.
std::optional<std::string_view> roleByName(const std::string& file)
{
    static const std::vector<Glob> kSources = knownGlobs({"**/*.{lua,luau,ts,tsx,rbxl,rbxlx,rbxm,rbxmx}"});
    static const std::vector<Glob> kSettings = knownGlobs({"**/*.{toml,yaml,yml}", "**/.git{ignore,attributes,/**}"});
    static const std::vector<Glob> kStored = knownGlobs({"**/*.{snap,replay}", "**/.mohs/baselines/*"});

    std::string lower = asciiLower(file);
    if (isConfigurationName(path::name(lower)) || matchesAny(kSettings, lower))
        return "configuration";
    if (matchesAny(kSources, lower))
        return "a source file";
    if (matchesAny(kStored, lower))
        return "a stored snapshot, replay or baseline";
    return std::nullopt;
}

bool holdsOnlyAReport(const std::string& file)
{
    // One that cannot be read whole is far larger than any source.
    std::string text = readFile(file).value_or("");
    return text.empty() || contains(text, "\nTests: ") ||
           std::ranges::any_of(
               std::array{R"({"kind":)", "<?xml", "TN:", "Tests: "},
               [&](const char* start) { return text.starts_with(start); }
           );
}

/// Whether it is a script or a document of the project. A report may have such a name too.
bool isOtherSource(const std::string& file)
{
    static const std::vector<Glob> kNames = knownGlobs({
        "**/*.{md,js,jsx,mjs,cjs,py,sh,ps1,bat,cmd,rs,go,c,cpp,h,cs}",
        "**/{makefile,justfile,dockerfile,license}",
    });
    return matchesAny(kNames, asciiLower(file)) && !holdsOnlyAReport(file);
}

/// Whether it is a JSON module, a text value or the like, that Rojo puts in the game.
bool isDataInPlace(const std::string& file, const std::string& rojoFile, Project& project)
{
    if ((project.globals == Globals::Plain && rojoFile.empty()) || holdsOnlyAReport(file))
        return false;
    Result<std::unique_ptr<Place>> place = Place::make(project.tree, project.root, rojoFile, {}, {});
    const PlaceNode* instance = place ? (*place)->instanceOf(file) : nullptr;
    if (!instance || !instance->isWithin((*place)->game()))
        return false;
    // Without a Rojo project, every stray text file is in the tree.
    return instance->isModule() || (*place)->hasProject();
}

std::optional<std::string_view> roleOf(
    const std::string& file, const Options& options, const std::string& folder, Project* project
)
{
    std::string real = withLinksFollowed(file);
    auto isNamedBy = [&](const std::string& name) { return withLinksFollowed(path::resolve(folder, name)) == real; };
    for (const std::string& spelling : {file, real})
        if (std::optional<std::string_view> role = roleByName(spelling))
            return role;
    if (inspectFile(file).kind == FileKind::Folder)
        return "a folder";
    if (isOtherSource(real))
        return "a source file";
    if (options.command == Command::Merge && std::ranges::any_of(options.arguments, isNamedBy))
        return "both an input and the output";

    std::string rojoFile =
        project && !project->config.place.rojo.empty() ? project->absolute(project->config.place.rojo) : "";
    if (options.rojoProject)
        rojoFile = path::resolve(folder, *options.rojoProject);
    if ((options.config && isNamedBy(*options.config)) || (!rojoFile.empty() && isNamedBy(rojoFile)))
        return "configuration";
    if (project && isDataInPlace(real, rojoFile, *project))
        return "a source file of the place";
    return std::nullopt;
}

} // namespace

Strings outputFilesOf(const Options& options, const std::string& folder)
{
    Strings files;
    for (const std::optional<std::string>& name : {options.output, options.coverageOutput, options.html})
        if (name)
            files.push_back(path::resolve(folder, *name));
    return files;
}

Result<> checkOutputFiles(const Options& options, const std::string& folder, Project* project)
{
    std::set<std::string> taken;
    for (const std::string& file : outputFilesOf(options, folder))
    {
        if (isStream(file))
            continue;
        std::string name = path::relative(file, folder);
        if (std::optional<std::string_view> role = roleOf(file, options, folder, project))
            return fail("{} is {}; write the report elsewhere", name, *role);
        if (!taken.insert(withLinksFollowed(file)).second)
            return fail("two reports would be written to {}; give each a file of its own", name);
    }
    return {};
}

} // namespace mohs
