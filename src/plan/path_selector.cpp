#include "plan/path_selector.h"

#include "modules/syntax.h"
#include "platform/path.h"

namespace mohs
{

Result<std::optional<PathSelector>> PathSelector::parse(
    Project& project, const std::string& folder, const std::string& argument, bool mayBePart
)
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
        selector.lines = callLinesAround(*source, static_cast<int>(std::clamp<int64_t>(*line, 0, INT32_MAX)));
    }

    selector.isSubstring = inspectFile(target).kind == FileKind::Missing;
    if (selector.isSubstring && !mayBePart)
        return std::nullopt;
    selector.path = selector.isSubstring ? argument : project.relative(target);
    return selector;
}

bool PathSelector::matches(std::string_view file) const
{
    return isSubstring ? contains(file, path)
                       : path == "." || path::isWithin(file, path) || (!output.empty() && path::isWithin(file, output));
}

} // namespace mohs
