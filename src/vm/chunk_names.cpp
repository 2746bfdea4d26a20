#include "vm/chunk_names.h"

namespace mohs
{

namespace
{

/// Luau cuts a longer name short.
constexpr size_t kLongestName = 1024;

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

} // namespace

std::string_view ChunkNames::fileOf(std::string_view name) const
{
    auto found = files.find(name);
    return found == files.end() ? name : found->second;
}

std::string_view ChunkNames::fileOfSource(std::string_view source) const
{
    if (source.starts_with('@'))
        return source.substr(1);
    auto found = source.starts_with('=') ? files.find(source.substr(1)) : files.end();
    return found == files.end() ? std::string_view() : found->second;
}

void ChunkNames::mapToFiles(std::string& text) const
{
    if (files.empty())
        return;
    std::string mapped;
    size_t copied = 0;
    for (size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1))
    {
        if (!isDigit(text[colon + 1]))
            continue;
        // A name may hold spaces, so the longest one that ends here is meant.
        for (size_t start = std::max(copied, colon - std::min(colon, kLongestName)); start < colon; ++start)
        {
            bool startsWord = start == 0 || contains(" \t\n\"'(", std::string_view(&text[start - 1], 1));
            auto found = startsWord ? files.find(std::string_view(text).substr(start, colon - start)) : files.end();
            if (found == files.end())
                continue;
            mapped.append(text, copied, start - copied).append(found->second);
            copied = colon;
            break;
        }
    }
    text = mapped.append(text, copied);
}

} // namespace mohs
