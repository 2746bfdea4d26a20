#include "sim/services/services.h"

#include "sim/call.h"
#include "sim/value_json.h"

// What HttpService does without the web.
namespace mohs
{

namespace
{

constexpr size_t kMaxJsonBytes = size_t{256} << 20;

Result<int> encodeJson(lua_State* L)
{
    Instance::self(L, "HttpService");
    luaL_checkany(L, 2);
    Result<std::string> json = encodeValue(L, 2, {.maxBytes = kMaxJsonBytes, .nullsOthers = true, .keepsOrder = true});
    if (!json || json->size() > kMaxJsonBytes)
        return fail("Can't convert to JSON: {}", json ? "it is larger than 256 MB" : json.error().message);
    pushText(L, *json);
    return 1;
}

Result<int> decodeJson(lua_State* L)
{
    Instance::self(L, "HttpService");
    if (!pushParsed(L, checkText(L, 2)))
        return fail("Can't parse JSON");
    return 1;
}

int generateGuid(lua_State* L)
{
    RandomStream& entropy = SimulatedRealm::ofSelf(L, "HttpService").entropy;
    uint64_t high = entropy.next64();
    uint64_t low = entropy.next64();
    std::string guid = format(
        "{:08X}-{:04X}-4{:03X}-{:04X}-{:012X}",
        high >> 32,
        (high >> 16) & 0xFFFF,
        high & 0xFFF,
        0x8000 | (low >> 50),
        low & 0xFFFFFFFFFFFF
    );
    pushText(L, luaL_optboolean(L, 2, true) ? format("{{{}}}", guid) : guid);
    return 1;
}

int urlEncode(lua_State* L)
{
    Instance::self(L, "HttpService");
    std::string encoded;
    for (char letter : checkText(L, 2))
    {
        auto byte = static_cast<unsigned char>(letter);
        encoded += byte < 128 && std::isalnum(byte) ? std::string(1, letter) : format("%{:02X}", byte);
    }
    return give(L, encoded);
}

} // namespace

void addHttpService(Behaviours& all)
{
    all.push_back({
        .className = "HttpService",
        .methods = {
            {"JSONEncode", serviceMethod<encodeJson>},
            {"JSONDecode", serviceMethod<decodeJson>},
            {"GenerateGUID", generateGuid},
            {"UrlEncode", urlEncode}
        },
    });
}

} // namespace mohs
