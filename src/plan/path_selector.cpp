#include "plan/path_selector.h"

#include "modules/syntax.h"
#include "plan/source_maps.h"
#include "platform/path.h"

namespace mohs
{

Result<PathSelector> PathSelector::parse(Project& project, const std::string& folder, const std::string& argument)
{
    PathSelector selector;
    selector.argument = argument;
    std::string target = path::resolve(folder, argument);

    size_t colon = target.rfind(':');
    std::optional<int64_t> line = colon == std::string::npos ? std::nullopt : parseInteger(target.substr(colon + 1));
    if (line && project.tree.isFile(target.substr(0, colon)))
    {
        target.resize(colon);
        Result<std::string> source = readTextFile(target);
        if (!source)
            return fail("cannot read {}: {}", project.relative(target), source.error().message);
        selector.line = static_cast<int>(std::clamp<int64_t>(*line, 0, INT32_MAX));
        selector.lines = callLinesAround(*source, selector.line);
    }

    selector.isSubstring = inspectFile(target).kind == FileKind::Missing;
    selector.path = selector.isSubstring ? replaceAll(argument, "\\", "/") : project.relative(target);
    return selector;
}

Result<> PathSelector::followBuild(Project& project, const Inventory& inventory)
{
    if (!inventory.typeScript)
        return {};
    output = inventory.typeScript->outputOf(path);
    if (!lines || !isTypeScriptFile(path) || output == path)
        return {};

    MOHS_CHECK(inventory.typeScript->checkFresh());
    Result<std::optional<SourceMap>> map = readSourceMap(project, output);
    if (!map)
        return fail("{} needs the source map of {}, and {}", argument, output, map.error().message);
    if (!*map)
        return fail("{} needs source maps, and {} has none. {}", argument, output, kSourceMapAdvice);

    std::vector<int> origins;
    for (const SourceLine& origin : (*map)->lines)
        origins.push_back(origin.line != 0 && (*map)->sources[origin.source] == path ? origin.line : 0);
    lines = callLinesAround(readTextFile(project.absolute(output)).value_or(""), line, origins);
    return {};
}

bool PathSelector::matches(std::string_view file) const
{
    return isSubstring ? contains(file, path)
                       : path == "." || path::isWithin(file, path) || (!output.empty() && path::isWithin(file, output));
}

} // namespace mohs
