#include "plan/coverage_scope.h"

#include "project/discovery.h"

namespace mohs
{

Strings measurableFiles(const Config& config, const Strings& files)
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
        if (isLuauFile(file) && !matchesSpec(exclude, file) && (include.empty() || matchesAny(include, file)))
            measurable.push_back(file);
    return measurable;
}

} // namespace mohs
