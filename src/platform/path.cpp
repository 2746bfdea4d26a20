#include "platform/path.h"

#include "platform/text.h"

#include <algorithm>

namespace mohs::path
{

namespace
{

#ifdef _WIN32
constexpr bool kWindows = true;
#else
constexpr bool kWindows = false;
#endif

/// The length of the leading `/`, `C:/` or `//`, or 0 for a relative path.
size_t rootLength(std::string_view path)
{
    if (kWindows && path.size() >= 3 && path[1] == ':' && (path[2] == '/' || path[2] == '\\'))
        return 3;
    if (kWindows && (path.starts_with("//") || path.starts_with("\\\\")))
        return 2;
    return path.starts_with('/') ? 1 : 0;
}

} // namespace

std::string resolve(std::string_view base, std::string_view path)
{
    std::string given(path);
    if constexpr (kWindows)
        std::ranges::replace(given, '\\', '/');

    // `/x` is on the drive of `base`, and `c:` is the drive `C:`.
    if (kWindows && rootLength(given) == 1 && rootLength(base) == 3)
        given.insert(0, base.substr(0, 2));
    size_t root = rootLength(given);
    if (root == 3)
        given[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(given[0])));
    std::string result = root ? given.substr(0, root) : std::string(base);
    for (std::string_view part : split(std::string_view(given).substr(root), '/'))
    {
        if (part == "..")
            result.resize(parent(result).size());
        else if (!part.empty() && part != ".")
            result.append(result.ends_with('/') ? "" : "/").append(part);
    }
    return result;
}

std::string child(std::string_view folder, std::string_view name)
{
    std::string path;
    path.reserve(folder.size() + name.size() + 1);
    path.append(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
    return path;
}

std::string_view parent(std::string_view path)
{
    size_t slash = path.rfind('/');
    return path.substr(0, std::max(slash == std::string_view::npos ? 0 : slash, rootLength(path)));
}

std::string_view name(std::string_view path)
{
    return path.substr(path.rfind('/') + 1);
}

bool isWithin(std::string_view path, std::string_view folder)
{
    return path.starts_with(folder) &&
           (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string relative(std::string_view path, std::string_view base)
{
    std::string way;
    for (; !isWithin(path, base); base = parent(base))
    {
        if (parent(base) == base)
            return std::string(path);
        way += "../";
    }
    path.remove_prefix(base.size());
    way.append(path.starts_with('/') ? path.substr(1) : path);
    if (way.ends_with('/'))
        way.pop_back();
    return way.empty() ? "." : way;
}

bool precedes(std::string_view a, std::string_view b)
{
    auto rank = [](char letter) { return letter == '/' ? -1 : static_cast<unsigned char>(letter); };
    return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

} // namespace mohs::path
