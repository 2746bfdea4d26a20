#include "plan/jest_config.h"

#include "platform/path.h"
#include "project/discovery.h"

#include <regex>

namespace mohs
{

namespace
{

constexpr std::array<std::string_view, 5> kRunnerKeys = {
    "testTimeout", "clearMocks", "resetMocks", "restoreMocks", "resetModules"
};
constexpr std::array<std::string_view, 8> kPlanKeys = {
    "testMatch",
    "testRegex",
    "testPathIgnorePatterns",
    "rootDir",
    "roots",
    "projects",
    "setupFiles",
    "setupFilesAfterEnv"
};

/// Rewrites micromatch's groups, such as `?(a|b)`, as braces. Repetition is read as one occurrence.
Result<Glob> parseJestGlob(std::string_view pattern)
{
    std::string plain;
    int depth = 0;
    for (size_t at = 0; at < pattern.size(); ++at)
    {
        std::string_view pair = pattern.substr(at, 2);
        if (pair == "!(")
            return fail("Mohs has no !(...) groups");
        if (pair == "?(" || pair == "*(" || pair == "+(" || pair == "@(" || pair[0] == '(')
        {
            plain += pair[0] == '?' || pair[0] == '*' ? "{," : "{";
            at += pair[0] == '(' ? 0 : 1;
            ++depth;
        }
        else if (depth > 0 && (pair[0] == '|' || pair[0] == ')'))
        {
            plain += pair[0] == '|' ? ',' : '}';
            depth -= pair[0] == ')' ? 1 : 0;
        }
        else
            plain += pair[0];
    }
    return Glob::parse(replaceAll(plain, "<rootDir>", "**"));
}

/// Of an Instance in the settings. Empty for any other value.
std::string pathOf(const Json& value)
{
    return join(value["instance"].texts(), "/");
}

Strings oneOrMany(const Json& value)
{
    return value.string() ? Strings{value.text()} : value.texts();
}

} // namespace

bool isJestConfig(std::string_view file)
{
    return file.ends_with("jest.config.lua") || file.ends_with("jest.config.luau")
               ? path::name(file).starts_with("jest.config.")
               : false;
}

Result<> JestConfig::readPatterns(const Json& settings)
{
    Strings globs = oneOrMany(settings["testMatch"]);
    if (globs.empty() && oneOrMany(settings["testRegex"]).empty())
        globs = {"**/__tests__/**/*", "**/?(*.)+(spec|test)"};
    for (const std::string& text : globs)
    {
        Result<Glob> glob = parseJestGlob(std::string_view(text).substr(text.starts_with('!') ? 1 : 0));
        if (!glob)
            return fail("{}: testMatch has a bad glob \"{}\": {}", file, text, glob.error().message);
        patterns.emplace_back(
            [glob = std::move(*glob)](const std::string& path) { return glob.matches(path); }, text.starts_with('!')
        );
    }

    for (auto [key, takesBack] : {std::pair("testRegex", false), {"testPathIgnorePatterns", true}})
    {
        for (const std::string& text : oneOrMany(settings[key]))
        {
            try
            {
                std::regex regex(replaceAll(text, "<rootDir>", ""));
                patterns.emplace_back(
                    [regex](const std::string& path)
                    { return std::regex_search(path, regex) || std::regex_search('/' + path, regex); },
                    takesBack
                );
            }
            catch (const std::regex_error& error)
            {
                return fail("{}: {} has a bad pattern \"{}\": {}", file, key, text, error.what());
            }
        }
    }
    return {};
}

Result<JestConfig> JestConfig::make(Project& project, const std::string& file, const Json& settings, Strings& warnings)
{
    JestConfig config;
    config.project = &project;
    config.file = file;
    MOHS_CHECK(config.readPatterns(settings));

    const PlaceNode* own = project.place ? project.place->instanceOf(project.absolute(file)) : nullptr;
    config.rootDir = pathOf(settings["rootDir"]);
    if (config.rootDir.empty() && own && own->parent && own->isWithin(project.place->game()))
        config.rootDir = join(own->parent->names(), "/");
    for (const Json& root : settings["roots"].items())
        if (root["instance"].array())
            config.roots.push_back(pathOf(root));
    if (config.roots.empty() && !config.rootDir.empty())
        config.roots.push_back(config.rootDir);

    const Json::Array& projects = settings["projects"].items();
    auto isOwnFolder = [&](const Json& other)
    { return own && own->parent && other["instance"].array() && other["instance"].texts() == own->parent->names(); };
    config.delegates = !projects.empty() && std::ranges::none_of(projects, isOwnFolder);

    for (const char* key : {"setupFiles", "setupFilesAfterEnv"})
    {
        for (const Json& module : settings[key].items())
        {
            if (module["file"].text().empty())
                return fail("{}: each entry of {} must be a ModuleScript of the project", file, key);
            config.setupFiles.push_back(project.relative(module["file"].text()));
        }
    }

    Strings unused;
    for (const auto& [key, value] : settings.members())
    {
        if (std::ranges::find(kRunnerKeys, key) != kRunnerKeys.end())
            config.runnerSettings.emplace_back(key, value);
        else if (std::ranges::find(kPlanKeys, key) == kPlanKeys.end())
            unused.push_back(key);
    }
    std::ranges::sort(unused);
    if (!unused.empty())
        warnings.push_back(format("{} has settings that Mohs does not use: {}", file, join(unused, ", ")));
    return config;
}

std::string JestConfig::placePath(const std::string& spec) const
{
    const PlaceNode* instance = project->place ? project->place->instanceOf(project->absolute(spec)) : nullptr;
    if (instance && instance->isModule())
        return join(instance->names(), "/");
    std::string asFile = folderSpecAsFile(spec).value_or(spec);
    return asFile.substr(0, asFile.rfind('.'));
}

/// As Jest Lua writes it: from the name of `rootDir` down.
std::string JestConfig::pathFromRootDir(const std::string& spec) const
{
    std::string whole = placePath(spec);
    size_t lastSlash = rootDir.rfind('/');
    return lastSlash != std::string::npos && path::isWithin(whole, rootDir) ? whole.substr(lastSlash + 1) : whole;
}

bool JestConfig::selects(const std::string& spec) const
{
    if (contains(spec, "__snapshots__/") || isJestConfig(spec))
        return false;

    // Jest Lua matches paths in the place, and its newer releases also those on disk.
    std::string path = pathFromRootDir(spec);
    bool isSelected = !patterns.empty() && patterns[0].second;
    for (const auto& [matches, takesBack] : patterns)
        if (matches(path) || matches(spec))
            isSelected = !takesBack;
    return isSelected;
}

size_t JestConfigs::innermost(size_t first, size_t second) const
{
    size_t firstLength = configs[first].file.size();
    size_t secondLength = configs[second].file.size();
    if (firstLength == secondLength)
        return std::min(first, second);
    return firstLength > secondLength ? first : second;
}

void JestConfigs::add(JestConfig config)
{
    size_t position = configs.size();
    const JestConfig& added = configs.emplace_back(std::move(config));
    auto claim = [&](StringMap<size_t>& index, std::string_view place)
    {
        size_t& holder = index.try_emplace(std::string(place), position).first->second;
        holder = innermost(holder, position);
    };
    if (added.delegates)
        return;
    if (added.roots.empty())
        claim(byFolder, path::parent(added.file));
    for (const std::string& root : added.roots)
        claim(byPlacePath, root);
}

const JestConfig* JestConfigs::governing(const std::string& spec) const
{
    std::optional<size_t> best;
    auto searchUpwards = [&](const StringMap<size_t>& index, std::string_view place)
    {
        for (bool isTop = false; !isTop; place = path::parent(place))
        {
            isTop = path::parent(place) == place;
            if (auto found = index.find(place); found != index.end())
                best = innermost(best.value_or(found->second), found->second);
        }
    };
    if (!byFolder.empty())
        searchUpwards(byFolder, spec);
    if (!byPlacePath.empty())
        searchUpwards(byPlacePath, configs[0].placePath(spec));
    return best ? &configs[*best] : nullptr;
}

Strings JestConfigs::files() const
{
    Strings all;
    for (const JestConfig& config : configs)
        all.push_back(config.file);
    return all;
}

} // namespace mohs
