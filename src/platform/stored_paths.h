#pragma once

#include "platform/path.h"

#include <optional>

// Where a spec's snapshots and replays live. Layers that may not use each other need this.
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

constexpr std::string_view kReplayFolder = "__replays__";
/// Not `.json`, which Rojo would put in the game.
constexpr std::string_view kReplayEnding = ".replay";

/// How the paths of one test's replays start. `slug` holds no dot.
inline std::string replayStemOf(std::string_view spec, std::string_view slug)
{
    return path::child(path::child(path::parent(spec), kReplayFolder), path::name(spec)).append(".").append(slug) + '.';
}

inline std::optional<std::string> specOfReplayFile(std::string_view file)
{
    if (path::name(path::parent(file)) != kReplayFolder || !file.ends_with(kReplayEnding))
        return std::nullopt;
    std::string_view name = path::name(file);
    for (int dots = 0; dots < 3; ++dots)
        name = name.substr(0, name.rfind('.'));
    return path::child(path::parent(path::parent(file)), name);
}

} // namespace mohs
