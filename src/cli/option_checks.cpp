#include "cli/options.h"

namespace mohs
{

namespace
{

bool isFileName(std::string_view name)
{
    return !name.empty() && name[0] != '.' && name.find_first_of("/\\:*?\"<>|") == std::string_view::npos;
}

Result<> checkBenchFlags(const Options& options)
{
    bool compares = options.baseline || options.compare;
    if (options.command != Command::Bench &&
        (compares || options.saveBaseline || options.maxRegression || options.html || options.codegen))
        return fail(
            "--baseline, --save-baseline, --compare, --max-regression, --html and --codegen go with `mohs bench`"
        );
    if (options.command == Command::Bench && (options.shard || options.repeat || options.wantsCoverage()))
        return fail("`mohs bench` does not go with --shard, --repeat or coverage");
    if (options.baseline && options.compare)
        return fail("--baseline and --compare each name what to compare with; give one of them");
    if (options.maxRegression && !compares)
        return fail("--max-regression needs --baseline or --compare");
    if (options.profile && (options.baseline || options.saveBaseline))
        return fail("--profile slows what it samples, so it does not go with a baseline");
    for (const std::optional<std::string>& name : {options.baseline, options.saveBaseline})
        if (name && !isFileName(*name))
            return fail("\"{}\" cannot name a baseline; use a plain file name, such as main", *name);
    return {};
}

} // namespace

Result<> checkCombination(const Options& options)
{
    MOHS_CHECK(checkBenchFlags(options));
    if (options.cloud && options.backend.value_or(BackendKind::Cloud) != BackendKind::Cloud)
        return fail("--cloud and --backend ask for different backends; give one of them");
    if (options.simulate && (options.cloud || options.backend.value_or(BackendKind::Native) != BackendKind::Native))
        return fail("--simulate runs on the native backend, so it does not go with --cloud or another --backend");
    if (options.watch && (options.changed || options.shard || options.command != Command::Run))
        return fail("--watch goes with `mohs run` alone, and not with --changed or --shard");
    if (options.published && options.placeVersion)
        return fail("--published and --version ask for different versions of the place; give one of them");
    if (options.timings && !options.shard)
        return fail("--timings balances shards, so it needs --shard");
    if (options.seed && !options.shuffle && (options.seeds || options.exploreSeconds))
        return fail("--seed tries one seed alone, so it does not go with --seeds or --explore-for");
    if (options.coverageOutput && options.coverageFormat == CoverageFormat::Table)
        return fail("--coverage-output needs --coverage-format lcov or html");
    return {};
}

} // namespace mohs
