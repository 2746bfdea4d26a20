#include "results/sources.h"

#include "platform/files.h"
#include "platform/path.h"

namespace mohs
{

Sources::Sources(std::string root)
    : root(std::move(root))
{
}

const std::vector<std::string_view>& Sources::lines(const std::string& file)
{
    auto [entry, isNew] = files.try_emplace(file);
    Source& source = entry->second;
    if (isNew)
    {
        source.text = readTextFile(path::resolve(root, file)).value_or("");
        source.lines = splitLines(source.text);
    }
    return source.lines;
}

} // namespace mohs
