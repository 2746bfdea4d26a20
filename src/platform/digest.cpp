#include "platform/digest.h"

#include <blake3.h>
#include <openssl/blake2.h>
#include <openssl/md5.h>
#include <openssl/sha.h>

namespace mohs
{

namespace
{

template<class Hash>
std::string digestOf(std::string_view bytes, Hash hash, size_t size)
{
    std::string digest(size, '\0');
    hash(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), reinterpret_cast<uint8_t*>(digest.data()));
    return digest;
}

void hashWithBlake3(const uint8_t* bytes, size_t size, uint8_t* digest)
{
    blake3_hasher hasher;
    blake3_hasher_init(&hasher);
    blake3_hasher_update(&hasher, bytes, size);
    blake3_hasher_finalize(&hasher, digest, BLAKE3_OUT_LEN);
}

} // namespace

std::string blake2bOf(std::string_view bytes)
{
    return digestOf(bytes, BLAKE2B256, BLAKE2B256_DIGEST_LENGTH);
}

std::string blake3Of(std::string_view bytes)
{
    return digestOf(bytes, hashWithBlake3, BLAKE3_OUT_LEN);
}

std::string md5Of(std::string_view bytes)
{
    return digestOf(bytes, MD5, MD5_DIGEST_LENGTH);
}

std::string sha1Of(std::string_view bytes)
{
    return digestOf(bytes, SHA1, SHA_DIGEST_LENGTH);
}

std::string sha256Of(std::string_view bytes)
{
    return digestOf(bytes, SHA256, SHA256_DIGEST_LENGTH);
}

} // namespace mohs
