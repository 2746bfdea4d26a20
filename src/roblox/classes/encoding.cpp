#include "roblox/classes/encoding.h"

#include "platform/base64.h"
#include "platform/compression.h"
#include "platform/digest.h"
#include "roblox/classes/classes.h"
#include "roblox/enums.h"
#include "roblox/instance.h"
#include "roblox/needs_engine.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

constexpr uint64_t kMostDecompressedBytes = 1 << 30;
constexpr int kLowestLevel = -7;
constexpr int kHighestLevel = 22;

struct Hash
{
    std::string_view name;
    std::string (*of)(std::string_view bytes);
};

constexpr std::array<Hash, 5> kHashes = {
    {{"Blake2b", blake2bOf}, {"Blake3", blake3Of}, {"Md5", md5Of}, {"Sha1", sha1Of}, {"Sha256", sha256Of}}
};

std::optional<size_t> allowedSizeOf(std::string_view compressed)
{
    std::optional<uint64_t> size = decompressedSizeOf(compressed);
    if (!size || *size > kMostDecompressedBytes)
        return std::nullopt;
    return size;
}

std::string_view checkInput(lua_State* L)
{
    Instance::self(L, "EncodingService");
    luaL_checktype(L, 2, LUA_TBUFFER);
    return bytesOfBuffer(L, 2);
}

std::string_view checkInputForZstd(lua_State* L)
{
    std::string_view input = checkInput(L);
    const EnumItem& algorithm = checkEnumItem(L, 3, "CompressionAlgorithm");
    if (algorithm.name != "Zstd")
        needEngine(L, fullNameOf(algorithm));
    return input;
}

int giveBuffer(lua_State* L, std::string_view bytes)
{
    pushBuffer(L, bytes);
    return 1;
}

int base64Encode(lua_State* L)
{
    return giveBuffer(L, toBase64(checkInput(L)));
}

int base64Decode(lua_State* L)
{
    std::string_view text = checkInput(L);
    std::optional<std::string> bytes = fromBase64(text);
    if (!bytes)
        raise(L, "Base64Decode was given data that is not valid Base64");
    // Decoders differ on this, and the reference does not say.
    if (text.size() % 4 != 0)
        needEngine(L, "EncodingService:Base64Decode, for data without its padding");
    return giveBuffer(L, *bytes);
}

int compressBuffer(lua_State* L)
{
    std::string_view input = checkInputForZstd(L);
    double level = roundedFor(Type::Int32, luaL_optnumber(L, 4, 1));
    if (level < kLowestLevel || level > kHighestLevel)
        raise(L, format("Zstd's compression level must be from {} to {}", kLowestLevel, kHighestLevel));
    Result<std::string> compressed = compress(input, static_cast<int>(level));
    if (!compressed)
        raise(L, format("cannot compress the buffer: {}", compressed.error().message));
    return giveBuffer(L, *compressed);
}

int decompressBuffer(lua_State* L)
{
    if (Result<> pushed = pushDecompressed(L, checkInputForZstd(L)); !pushed)
        raise(L, format("cannot decompress the buffer: {}", pushed.error().message));
    return 1;
}

int getDecompressedBufferSize(lua_State* L)
{
    std::optional<size_t> size = allowedSizeOf(checkInputForZstd(L));
    return size ? give(L, static_cast<double>(*size)) : giveNil(L);
}

/// By the algorithm at index 3.
std::string hashOf(lua_State* L, std::string_view bytes)
{
    const EnumItem& algorithm = checkEnumItem(L, 3, "HashAlgorithm");
    for (const Hash& hash : kHashes)
        if (hash.name == algorithm.name)
            return hash.of(bytes);
    needEngine(L, fullNameOf(algorithm));
}

int computeBufferHash(lua_State* L)
{
    return giveBuffer(L, hashOf(L, checkInput(L)));
}

int computeStringHash(lua_State* L)
{
    Instance::self(L, "EncodingService");
    return give(L, hashOf(L, checkText(L, 2)));
}

} // namespace

Result<> pushDecompressed(lua_State* L, std::string_view compressed)
{
    std::optional<size_t> size = allowedSizeOf(compressed);
    if (!size)
        return fail("it does not start with a Zstd header that gives a size of at most 1 GB");
    // Straight into the VM's memory, so that its limit holds.
    Result<> filled = decompress(compressed, {static_cast<char*>(lua_newbuffer(L, *size)), *size});
    if (!filled)
        lua_pop(L, 1);
    return filled;
}

void addEncoding(Behaviours& all)
{
    all.push_back({
        .className = "EncodingService",
        .methods = {
            {"Base64Encode", base64Encode},
            {"Base64Decode", base64Decode},
            {"CompressBuffer", compressBuffer},
            {"DecompressBuffer", decompressBuffer},
            {"GetDecompressedBufferSize", getDecompressedBufferSize},
            {"ComputeBufferHash", computeBufferHash},
            {"ComputeStringHash", computeStringHash},
        },
    });
}

} // namespace mohs
