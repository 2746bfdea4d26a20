#pragma once

#include "platform/text.h"

namespace mohs
{

/// In a simulated realm a chunk is named as Roblox names it, by its script's full name. This leads back to its file.
class ChunkNames
{
public:
    /// `file` must outlive this.
    void add(const std::string& name, std::string_view file) { files.insert_or_assign(name, file); }

    /// For a chunk's name as `debug.info` gives it. Any other is returned as it is.
    [[nodiscard]] std::string_view fileOf(std::string_view name) const;
    /// For `lua_Debug::source`. Empty for a chunk that has no file, as from `loadstring`.
    [[nodiscard]] std::string_view fileOfSource(std::string_view source) const;
    /// Rewrites each `name:line` as `file:line`.
    void mapToFiles(std::string& text) const;

private:
    StringMap<std::string_view> files;
};

} // namespace mohs
