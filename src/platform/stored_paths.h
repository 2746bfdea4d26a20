#pragma once

#include "platform/path.h"

#include <optional>

// Where a spec's snapshots and replays live. Layers that may not use each other need this. For a compiled spec, `spec`
// is its source.
namespace mohs
{

constexpr std::string_view kSnapshotFolder = "__snapshots__";
constexpr std::string_view kReplayFolder = "__replays__";
/// Not `.json`, which Rojo would put in the game.
constexpr std::string_view kReplayEnding = ".replay";

std::string snapshotFileOf(std::string_view spec);
std::optional<std::string> specOfSnapshotFile(std::string_view file);

/// A part of a file name that is the same on every system, and is this test's alone. It holds no dot.
std::string slugOfTest(std::string_view fullName);
/// How the paths of one test's replays start.
std::string replayStemOf(std::string_view spec, std::string_view slug);
std::optional<std::string> specOfReplayFile(std::string_view file);

/// For either kind.
std::optional<std::string> specOfStoredFile(std::string_view file);
bool isStoredFolder(std::string_view path);

} // namespace mohs
