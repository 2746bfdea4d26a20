#include "sim/services/services.h"

#include "sim/server.h"
#include "sim/value_json.h"
#include "vm/roblox/roblox.h"

// `game`, the services that never leave the server, and plain containers.
namespace mohs
{

namespace
{

constexpr size_t kMaxJsonBytes = size_t{256} << 20;

int getService(lua_State* L)
{
    return Object::self(L, "DataModel").host.pushService(L);
}

int bindToClose(lua_State* L)
{
    Server::ofSelf(L, "DataModel").bindToClose(L);
    return 0;
}

bool pushServiceByName(lua_State* L, Object& game, std::string_view name)
{
    const Class* type = findClass(name);
    bool isService = isAlwaysPresentService(name) || (type && type->isService);
    if (isService)
        game.host.service(name).push(L);
    return isService;
}

bool pushFrameSignal(lua_State* L, Object& runService, std::string_view name)
{
    const auto* found = std::ranges::find(World::kFrameSignals, name);
    if (found == World::kFrameSignals.end())
        return false;
    if (runService.host.asServer() && contains(name, "Render"))
        raise(L, format("{} can only be used on a client", name));
    Signal& signal = runService.signal(name);
    if (!signal.onConnect)
        runService.host.universe.addFrameSignal(signal, static_cast<size_t>(found - World::kFrameSignals.begin()));
    signal.push(L);
    return true;
}

template<bool OnServer, bool OnClient>
int isSide(lua_State* L)
{
    lua_pushboolean(L, Object::self(L, "Instance").host.asServer() ? OnServer : OnClient);
    return 1;
}

int isStudio(lua_State* L)
{
    lua_pushboolean(L, serverOf(Object::self(L, "RunService").host).settings.isStudio);
    return 1;
}

int getServerTimeNow(lua_State* L)
{
    lua_pushnumber(L, Object::self(L, "Workspace").host.unixTime());
    return 1;
}

Result<int> encodeJson(lua_State* L)
{
    Object::self(L, "HttpService");
    luaL_checkany(L, 2);
    Result<std::string> json = encodeValue(L, 2, {.maxBytes = kMaxJsonBytes, .nullsOthers = true});
    if (!json || json->size() > kMaxJsonBytes)
        return fail("Can't convert to JSON: {}", json ? "it is larger than 256 MB" : json.error().message);
    pushText(L, *json);
    return 1;
}

Result<int> decodeJson(lua_State* L)
{
    Object::self(L, "HttpService");
    if (!pushParsed(L, checkText(L, 2)))
        return fail("Can't parse JSON");
    return 1;
}

int generateGuid(lua_State* L)
{
    RandomStream& entropy = Object::self(L, "HttpService").host.entropy;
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

int fireBindable(lua_State* L)
{
    Object::self(L, "BindableEvent").signal("Event").fire(L, lua_gettop(L) - 1, true);
    return 0;
}

Class madeClass(std::string_view name)
{
    return {.name = name, .isWhollyKnown = true, .made = Class::Made::AsObject};
}

Class valueClass(std::string_view name, const Json& first)
{
    Class type = madeClass(name);
    type.bases = {"ValueBase"};
    type.settable = {{"Value", first}};
    return type;
}

} // namespace

std::vector<Class> dataModelClasses()
{
    Class bindable = madeClass("BindableEvent");
    bindable.methods = {{"Fire", fireBindable}};
    bindable.signals = {"Event"};
    return {
        {.name = "DataModel",
         .bases = {"ServiceProvider"},
         .methods =
             {{"GetService", getService},
              {"FindService", getService},
              {"BindToClose", bindToClose},
              {"IsLoaded", isSide<true, true>}},
         .pushProperty = pushServiceByName},
        {.name = "RunService",
         .methods =
             {{"IsServer", isSide<true, false>},
              {"IsClient", isSide<false, true>},
              {"IsRunning", isSide<true, true>},
              {"IsRunMode", isSide<false, false>},
              {"IsEdit", isSide<false, false>},
              {"IsStudio", isStudio}},
         .pushProperty = pushFrameSignal,
         .isService = true},
        {.name = "Workspace",
         .bases = {"WorldRoot", "Model", "PVInstance"},
         .methods = {{"GetServerTimeNow", getServerTimeNow}},
         .isService = true},
        {.name = "HttpService",
         .methods =
             {{"JSONEncode", serviceMethod<encodeJson>},
              {"JSONDecode", serviceMethod<decodeJson>},
              {"GenerateGUID", generateGuid}},
         .isService = true},
        bindable,
        madeClass("Folder"),
        madeClass("Configuration"),
        valueClass("BoolValue", false),
        valueClass("IntValue", 0.0),
        valueClass("NumberValue", 0.0),
        valueClass("StringValue", std::string()),
    };
}

} // namespace mohs
