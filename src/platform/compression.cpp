#include "platform/compression.h"

#include <lz4.h>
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

Result<> decompressLz4(std::string_view compressed, std::span<char> bytes)
{
    if (compressed.size() > LZ4_MAX_INPUT_SIZE || bytes.size() > LZ4_MAX_INPUT_SIZE)
        return fail("it is too large for LZ4");
    auto size = static_cast<int>(bytes.size());
    if (LZ4_decompress_safe(compressed.data(), bytes.data(), static_cast<int>(compressed.size()), size) != size)
        return fail("it is no LZ4 block of {}", counted(bytes.size(), "byte"));
    return {};
}

} // namespace mohs
