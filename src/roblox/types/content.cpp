#include "roblox/types/content.h"

#include "roblox/needs_engine.h"
#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <cmath>

namespace mohs
{

std::string uriOfAsset(double id)
{
    return format("rbxassetid://{}", static_cast<int64_t>(roundedFor(Type::Int64, std::trunc(id))));
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

int fromUri(lua_State* L)
{
    return result(L, toDatum(Content{std::string(checkText(L, 1))}));
}

int fromAssetId(lua_State* L)
{
    double id = luaL_checknumber(L, 1);
    luaL_argcheck(L, std::isfinite(id), 1, "an asset's id must be finite");
    return result(L, toDatum(id == 0 ? Content() : Content{uriOfAsset(id)}));
}

int fromObject(lua_State* L)
{
    if (!lua_isuserdata(L, 1))
        luaL_typeerror(L, 1, "Object");
    needEngine(L, "Content.fromObject");
}

void addConstants(lua_State* L)
{
    setField(L, "none", toDatum(Content()));
}

std::string_view checkUri(lua_State* L)
{
    return checkBytes(L, 1, Type::Content);
}

int getSourceType(lua_State* L)
{
    return result(L, &enumItem("ContentSourceType", checkUri(L).empty() ? "None" : "Uri"));
}

int getUri(lua_State* L)
{
    std::string_view uri = checkUri(L);
    return uri.empty() ? giveNil(L) : result(L, uri);
}

int text(lua_State* L)
{
    std::string_view uri = checkUri(L);
    return result(L, uri.empty() ? "Content{SourceType=None}" : format("Content{{SourceType=Uri, Uri={}}}", uri));
}

constexpr DataType kContent = {
    .type = Type::Content,
    .constructors = {{"fromUri", fromUri}, {"fromAssetId", fromAssetId}, {"fromObject", fromObject}},
    .addConstants = addConstants,
    .fields = {{"SourceType", getSourceType}, {"Uri", getUri}, {"Object", giveNil}, {"Opaque", giveNil}},
    .metamethods = {{"__eq", equalBytes<Type::Content>}, {"__tostring", text}},
};

} // namespace

void openContent(lua_State* L)
{
    open(L, kContent);
}

} // namespace mohs::binding
