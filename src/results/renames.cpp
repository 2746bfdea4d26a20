#include "results/renames.h"

#include "platform/path.h"

#include <array>
#include <set>

namespace mohs
{

namespace
{

/// The part of a path that one kind of renaming leaves as it was.
using KeptPart = Strings (*)(const BenchmarkPath&);

/// The surest first.
constexpr std::array<KeptPart, 5> kKeptParts = {
    // The file has moved to another folder.
    [](const BenchmarkPath& path)
    {
        Strings kept = path;
        kept[0] = path::name(path[0]);
        return kept;
    },
    // The file has another name, or the benchmark another file.
    [](const BenchmarkPath& path) { return Strings(path.begin() + 1, path.end()); },
    // A `describe` has another name.
    [](const BenchmarkPath& path) { return Strings{path.front(), path.back()}; },
    // Both have.
    [](const BenchmarkPath& path) { return Strings{path.back()}; },
    // The benchmark has another name.
    [](const BenchmarkPath& path) { return Strings{path.front()}; },
};

void pairBy(KeptPart keptPartOf, Renames& renames)
{
    struct Candidates
    {
        std::vector<BenchmarkPath> added;
        std::vector<BenchmarkPath> removed;
    };
    std::map<Strings, Candidates> byKeptPart;
    for (const BenchmarkPath& path : renames.added)
        byKeptPart[keptPartOf(path)].added.push_back(path);
    for (const BenchmarkPath& path : renames.removed)
        byKeptPart[keptPartOf(path)].removed.push_back(path);

    std::set<BenchmarkPath> paired;
    for (const auto& [part, candidates] : byKeptPart)
    {
        if (candidates.added.size() != 1 || candidates.removed.size() != 1)
            continue;
        renames.oldPaths[candidates.added[0]] = candidates.removed[0];
        paired.insert({candidates.added[0], candidates.removed[0]});
    }
    auto isPaired = [&](const BenchmarkPath& path) { return paired.contains(path); };
    std::erase_if(renames.added, isPaired);
    std::erase_if(renames.removed, isPaired);
}

} // namespace

Renames findRenames(std::vector<BenchmarkPath> added, std::vector<BenchmarkPath> removed)
{
    Renames renames{.added = std::move(added), .removed = std::move(removed)};
    for (KeptPart keptPartOf : kKeptParts)
        pairBy(keptPartOf, renames);
    return renames;
}

} // namespace mohs
