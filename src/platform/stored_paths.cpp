#include "platform/stored_paths.h"

#include "platform/hash.h"
#include "platform/text.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

constexpr size_t kLongestSlug = 40;

} // namespace

std::string snapshotFileOf(std::string_view spec)
{
    return path::child(path::child(path::parent(spec), kSnapshotFolder), path::name(spec)) + ".snap";
}

std::optional<std::string> specOfSnapshotFile(std::string_view file)
{
    constexpr std::array<std::string_view, 4> kEndings = {".luau.snap", ".lua.snap", ".ts.snap", ".tsx.snap"};
    std::string_view folder = path::parent(file);
    if (path::name(folder) != kSnapshotFolder ||
        std::ranges::none_of(kEndings, [&](std::string_view ending) { return file.ends_with(ending); }))
        return std::nullopt;
    std::string_view name = path::name(file);
    return path::child(path::parent(folder), name.substr(0, name.rfind('.')));
}

std::string slugOfTest(std::string_view fullName)
{
    std::string slug;
    for (char letter : asciiLower(fullName))
        if (bool isPlain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
            isPlain || !(slug.empty() || slug.ends_with('-')))
            slug += isPlain ? letter : '-';
    slug.resize(std::min(slug.size(), kLongestSlug));
    return format("{}{}{:08x}", slug, slug.empty() || slug.ends_with('-') ? "" : "-", stableHash(fullName) >> 32);
}

std::string replayStemOf(std::string_view spec, std::string_view slug)
{
    return path::child(path::child(path::parent(spec), kReplayFolder), path::name(spec)).append(".").append(slug) + '.';
}

std::optional<std::string> specOfReplayFile(std::string_view file)
{
    if (!file.ends_with(kReplayEnding) || path::name(path::parent(file)) != kReplayFolder)
        return std::nullopt;
    std::string_view name = path::name(file);
    for (int dots = 0; dots < 3; ++dots)
        name = name.substr(0, name.rfind('.'));
    return path::child(path::parent(path::parent(file)), name);
}

std::optional<std::string> specOfStoredFile(std::string_view file)
{
    return file.ends_with(".snap") ? specOfSnapshotFile(file) : specOfReplayFile(file);
}

bool isStoredFolder(std::string_view path)
{
    return path::name(path) == kSnapshotFolder || path::name(path) == kReplayFolder;
}

} // namespace mohs
