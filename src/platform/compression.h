#pragma once

#include "platform/result.h"

#include <span>

// Zstandard, unless the name says otherwise.
namespace mohs
{

Result<std::string> compress(std::string_view bytes, int level);
/// What the header says. Nothing when it does not say, or is no header.
std::optional<uint64_t> decompressedSizeOf(std::string_view compressed);
/// Fails unless the data fills `bytes` exactly.
Result<> decompress(std::string_view compressed, std::span<char> bytes);
/// The same for one LZ4 block, which has no frame.
Result<> decompressLz4(std::string_view compressed, std::span<char> bytes);

} // namespace mohs
