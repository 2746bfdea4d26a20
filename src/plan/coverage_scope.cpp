#include "plan/coverage_scope.h"

#include "project/discovery.h"

namespace mohs
{

Strings measurableFiles(const Config& config, const Strings& files, SourceMaps& maps)
{
    std::vector<Glob> exclude = config.coverage.exclude.value_or(
        knownGlobs({"**/*.{spec,test,bench,d}.{luau,lua}", "**/{jest.config,*.snap}.lua{,u}", "**/__tests__/**"})
    );
    if (!config.coverage.exclude)
        for (const SuiteConfig& suite : config.suites)
            exclude.insert(exclude.end(), suite.include.begin(), suite.include.end());

    Strings measurable;
    const std::vector<Glob>& include = config.coverage.include;
    for (const std::string& file : files)
    {
        if (!isLuauFile(file) || maps.isRuntime(file) || config.isSetup(file) || matchesSpec(exclude, file))
            continue;
        auto isExcluded = [&](const std::string& source) { return matchesSpec(exclude, source); };
        auto includes = [&](const Glob& glob) { return matchesModule(glob, file, maps); };
        Strings sources = maps.sourcesOf(file);
        if (!sources.empty() && std::ranges::all_of(sources, isExcluded))
            continue;
        if (include.empty() || std::ranges::any_of(include, includes))
            measurable.push_back(file);
    }
    return measurable;
}

bool matchesModule(const Glob& glob, const std::string& file, SourceMaps& maps)
{
    auto matches = [&](const std::string& name) { return glob.matches(name); };
    return isLuauFile(file) && (matches(file) || std::ranges::any_of(maps.sourcesOf(file), matches));
}

} // namespace mohs
