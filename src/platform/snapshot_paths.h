#pragma once

#include "platform/path.h"

#include <optional>

// Where a spec's snapshots live. Both planning and results need this, and neither may use the other.
namespace mohs
{

inline std::string snapshotFileOf(std::string_view spec)
{
    return path::child(path::child(path::parent(spec), "__snapshots__"), path::name(spec)) + ".snap";
}

inline std::optional<std::string> specOfSnapshotFile(std::string_view file)
{
    std::string_view folder = path::parent(file);
    if (path::name(folder) != "__snapshots__" || !(file.ends_with(".luau.snap") || file.ends_with(".lua.snap")))
        return std::nullopt;
    std::string_view name = path::name(file);
    return path::child(path::parent(folder), name.substr(0, name.rfind('.')));
}

} // namespace mohs
