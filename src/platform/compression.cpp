#include "platform/compression.h"

#include <zstd.h>

namespace mohs
{

Result<std::string> compress(std::string_view bytes, int level)
{
    std::string compressed(ZSTD_compressBound(bytes.size()), '\0');
    size_t size = ZSTD_compress(compressed.data(), compressed.size(), bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size))
        return fail("{}", ZSTD_getErrorName(size));
    compressed.resize(size);
    return compressed;
}

std::optional<uint64_t> decompressedSizeOf(std::string_view compressed)
{
    uint64_t size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
    if (size == ZSTD_CONTENTSIZE_UNKNOWN || size == ZSTD_CONTENTSIZE_ERROR)
        return std::nullopt;
    return size;
}

Result<> decompress(std::string_view compressed, std::span<char> bytes)
{
    size_t size = ZSTD_decompress(bytes.data(), bytes.size(), compressed.data(), compressed.size());
    if (ZSTD_isError(size))
        return fail("{}", ZSTD_getErrorName(size));
    if (size != bytes.size())
        return fail("it holds {} bytes, not {}", size, bytes.size());
    return {};
}

} // namespace mohs
