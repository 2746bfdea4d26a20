#pragma once

#include "results/file_result.h"

namespace mohs
{

/// The project's source lines, for showing where a failure happened. Each file is read once, when first asked for.
class Sources
{
public:
    explicit Sources(std::string root);

    /// Empty when the file cannot be read.
    const std::vector<std::string_view>& lines(const std::string& file);

private:
    struct Source
    {
        std::string text;
        std::vector<std::string_view> lines;
    };

    std::string root;
    StringMap<Source> files;
};

} // namespace mohs
