#pragma once

#include <string>
#include <string_view>

// Cryptographic hashes. Each returns raw bytes.
namespace mohs
{

/// The form with 256 bits.
std::string blake2bOf(std::string_view bytes);
std::string blake3Of(std::string_view bytes);
std::string md5Of(std::string_view bytes);
std::string sha1Of(std::string_view bytes);
std::string sha256Of(std::string_view bytes);

} // namespace mohs
