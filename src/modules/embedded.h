#pragma once

#include <span>
#include <string_view>

namespace mohs
{

/// A Luau module that ships inside the binary. The build generates the table from `luau/`.
struct EmbeddedModule
{
    /// Such as `@mohs/runner`.
    std::string_view path;
    std::string_view source;
    std::string_view bytecode;
};

std::span<const EmbeddedModule> embeddedModules();

constexpr std::string_view kEmbeddedPrefix = "@mohs/";
/// `packages/data`.
constexpr std::string_view kDataPackage = "@mohs/data/";

inline const EmbeddedModule* findEmbedded(std::string_view path)
{
    for (const EmbeddedModule& module : embeddedModules())
        if (module.path == path)
            return &module;
    return nullptr;
}

} // namespace mohs
