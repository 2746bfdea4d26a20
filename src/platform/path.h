#pragma once

#include <string>
#include <string_view>

// Paths are UTF-8 with forward slashes on every system. Nothing here touches the disk.
namespace mohs::path
{

/// Whether file names that differ only in letter case usually name one file here.
#if defined(_WIN32) || defined(__APPLE__)
constexpr bool kIgnoresCase = true;
#else
constexpr bool kIgnoresCase = false;
#endif

/// `path` read from the folder `base`, without `.` and `..`. `base` must be absolute and in that form already.
std::string resolve(std::string_view base, std::string_view path);

/// Appends one name to a folder.
std::string child(std::string_view folder, std::string_view name);

/// The folder that holds `path`. A root is its own parent.
std::string_view parent(std::string_view path);
std::string_view name(std::string_view path);

/// Whether `path` is `folder` or lies under it.
bool isWithin(std::string_view path, std::string_view folder);

/// The way from the folder `base` to `path`, both absolute.
std::string relative(std::string_view path, std::string_view base);

/// Orders by component, so that `a/z` precedes `a.b`.
bool precedes(std::string_view a, std::string_view b);

} // namespace mohs::path
