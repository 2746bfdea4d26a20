#pragma once

#include "project/file_tree.h"
#include "project/glob.h"

namespace mohs
{

/// Paths are relative to the root, and in lexical order.
struct Discovery
{
    /// The project's own files.
    Strings files;
    /// What the walk passed over: hidden entries, links, package folders, git submodules and Cargo's output.
    Strings skipped;
};

/// The `path = ...` values of `.gitmodules`. It names submodules whether or not they are checked out.
Strings readSubmodules(FileTree& tree, const std::string& root);

/// A folder that cannot be listed is an error, since it might hold specs.
Result<Discovery> discoverFiles(FileTree& tree, const std::string& root);

/// The files within those of `skipped` that the glob spells out, whether it matches them or not.
Result<Strings> discoverNamedFiles(FileTree& tree, const std::string& root, const Strings& skipped, const Glob& glob);

/// Whether the entry is a `target` folder that Rust builds into. `folder` is absolute.
bool isCargoOutput(FileTree& tree, std::string_view folder, std::string_view name);

/// `Bag.spec.luau` for `Bag.spec/init.luau`, which is the same module to Rojo and to `require`. Likewise for `.test`,
/// `.bench` and TypeScript's `index`. Nothing for any other file.
std::optional<std::string> folderSpecAsFile(std::string_view path);
/// Whether the glob matches the file, or the name that `folderSpecAsFile` gives it.
bool matchesSpec(const Glob& glob, std::string_view path);
bool matchesSpec(const std::vector<Glob>& globs, std::string_view path);

/// Whether a file of this name could alter any spec: settings, aliases, a Rojo project or a lock file.
bool isConfigurationName(std::string_view name);

bool isTypeScriptFile(std::string_view path);
bool isLuauFile(std::string_view path);
/// Whether `require` could load such a file, as Luau or as one of Rojo's data modules.
bool isModuleFile(std::string_view path);

bool isInPackageFolder(std::string_view path);

} // namespace mohs
