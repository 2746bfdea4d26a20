#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <algorithm>

namespace mohs::binding
{

namespace
{

// Each of these types keeps its fields by name in its contents.

/// Pushes the value at `index` as a field holds it, or raises.
using Convert = void (*)(lua_State* L, int index);

void asFlag(lua_State* L, int index)
{
    lua_pushboolean(L, luaL_checkboolean(L, index));
}

void asText(lua_State* L, int index)
{
    pushText(L, checkText(L, index));
}

void asInteger(lua_State* L, int index)
{
    lua_pushinteger(L, toInt32(luaL_checknumber(L, index)));
}

void asId(lua_State* L, int index)
{
    lua_pushnumber(L, roundedFor(Type::Int64, luaL_checknumber(L, index)));
}

void asTolerance(lua_State* L, int index)
{
    lua_pushnumber(L, std::clamp(argument<float>(L, index), 0.0F, 0.05F));
}

template<const std::string_view& EnumName>
void asItem(lua_State* L, int index)
{
    pushEnumItem(L, checkEnumItem(L, index, EnumName));
}

template<const std::string_view& EnumName>
void asItems(lua_State* L, int index)
{
    luaL_checktype(L, index, LUA_TTABLE);
    lua_newtable(L);
    for (int position = 1; position <= lua_objlen(L, index); ++position)
    {
        lua_rawgeti(L, index, position);
        const EnumItem* item = toEnumItem(L, -1, EnumName);
        if (!item)
            raise(L, format("item {} is no Enum.{}", position, EnumName));
        lua_pop(L, 1);
        pushEnumItem(L, *item);
        lua_rawseti(L, -2, position);
    }
    lua_setreadonly(L, -1, true);
}

/// Pops a value, and appends it to the list under it. Nil is skipped.
void appendInstance(lua_State* L)
{
    if (!lua_isnil(L, -1) && !toInstance(L, -1))
        raise(L, "Unable to cast value to Object");
    lua_rawseti(L, -2, lua_objlen(L, -2) + 1);
}

/// To the list on top.
void appendInstances(lua_State* L, int index)
{
    luaL_checktype(L, index, LUA_TTABLE);
    for (int position = 1; position <= lua_objlen(L, index); ++position)
    {
        lua_rawgeti(L, index, position);
        appendInstance(L);
    }
}

void asInstances(lua_State* L, int index)
{
    lua_newtable(L);
    appendInstances(L, index);
}

void asInstancesOrNil(lua_State* L, int index)
{
    if (lua_isnil(L, index))
        lua_pushnil(L);
    else
        asInstances(L, index);
}

void pushOwnContents(lua_State* L, int index)
{
    pushContents(L, index, typeOfTag(lua_userdatatag(L, index)));
}

int load(lua_State* L)
{
    pushOwnContents(L, 1);
    lua_pushvalue(L, 2);
    // A copy, so that changing a list does not change the field.
    if (lua_rawget(L, -2) == LUA_TTABLE && !lua_getreadonly(L, -1))
        lua_clonetable(L, -1);
    return 1;
}

template<Convert ToField>
int store(lua_State* L)
{
    pushOwnContents(L, 1);
    lua_pushvalue(L, 2);
    ToField(L, 3);
    lua_rawset(L, -3);
    return 0;
}

template<Convert ToField>
constexpr Field stored(std::string_view name)
{
    return {name, load, store<ToField>};
}

/// Whether the two values on top are equal, or are lists of the same items.
bool areFieldsEqual(lua_State* L)
{
    if (!lua_istable(L, -1) || !lua_istable(L, -2))
        return lua_rawequal(L, -1, -2) != 0;
    bool isSame = lua_objlen(L, -1) == lua_objlen(L, -2);
    for (int position = 1; isSame && position <= lua_objlen(L, -1); ++position)
    {
        lua_rawgeti(L, -2, position);
        lua_rawgeti(L, -2, position);
        isSame = lua_rawequal(L, -1, -2) != 0;
        lua_pop(L, 2);
    }
    return isSame;
}

bool hasFieldsOf(lua_State* L, int contents, int otherContents)
{
    for (int cursor = 0; (cursor = lua_rawiter(L, otherContents, cursor)) >= 0;)
    {
        lua_insert(L, -2);
        lua_rawget(L, contents);
        bool isSame = areFieldsEqual(L);
        lua_pop(L, 2);
        if (!isSame)
            return false;
    }
    return true;
}

int equalParams(lua_State* L)
{
    pushOwnContents(L, 1);
    pushOwnContents(L, 2);
    return result(L, hasFieldsOf(L, 3, 4) && hasFieldsOf(L, 4, 3));
}

/// Pushes the userdata, and over it a table for its fields.
void pushBlank(lua_State* L, Type type)
{
    lua_newuserdatataggedwithmetatable(L, 0, tagOf(type));
    lua_createtable(L, 0, 8);
}

void addFilterDefaults(lua_State* L)
{
    lua_newtable(L);
    lua_setfield(L, -2, "FilterDescendantsInstances");
    setField(L, "FilterType", &enumItem("RaycastFilterType", "Exclude"));
    setField(L, "CollisionGroup", "Default");
    setField(L, "RespectCanCollide", false);
    setField(L, "BruteForceAllSlow", false);
}

template<Type Kind>
int addToFilter(lua_State* L)
{
    luaL_checkany(L, 2);
    pushContents(L, 1, Kind);
    lua_rawgetfield(L, -1, "FilterDescendantsInstances");
    if (lua_istable(L, 2))
    {
        appendInstances(L, 2);
        return 0;
    }
    lua_pushvalue(L, 2);
    appendInstance(L);
    return 0;
}

/// Pops a value.
std::string takeText(lua_State* L)
{
    if (!lua_istable(L, -1))
    {
        std::string text = luaL_tolstring(L, -1, nullptr);
        lua_pop(L, 2);
        return text;
    }
    Strings items;
    for (int position = 1; position <= lua_objlen(L, -1); ++position)
    {
        lua_rawgeti(L, -1, position);
        items.push_back(takeText(L));
    }
    lua_pop(L, 1);
    return format("{{{}}}", join(items, ", "));
}

int giveText(lua_State* L, Type type, std::initializer_list<const char*> ownNames)
{
    std::vector<const char*> names = ownNames;
    names.insert(
        names.end(), {"BruteForceAllSlow", "RespectCanCollide", "CollisionGroup", "FilterDescendantsInstances"}
    );
    pushContents(L, 1, type);
    Strings fields;
    for (const char* name : names)
    {
        lua_rawgetfield(L, -1, name);
        fields.push_back(format("{}={}", name, takeText(L)));
    }
    return result(L, format("{}{{{}}}", typeNameOf(type), join(fields, ", ")));
}

constexpr std::string_view kFilterType = "RaycastFilterType";

int createRaycastParams(lua_State* L)
{
    pushBlank(L, Type::RaycastParams);
    addFilterDefaults(L);
    setField(L, "IgnoreWater", false);
    setContents(L);
    return 1;
}

int raycastParamsText(lua_State* L)
{
    return giveText(L, Type::RaycastParams, {"IgnoreWater"});
}

constexpr DataType kRaycastParams = {
    .type = Type::RaycastParams,
    .constructors = {{"new", createRaycastParams}},
    .fields =
        {
            stored<asInstances>("FilterDescendantsInstances"),
            stored<asItem<kFilterType>>("FilterType"),
            stored<asInstancesOrNil>("ExcludeInstances"),
            stored<asInstancesOrNil>("IncludeInstances"),
            stored<asText>("CollisionGroup"),
            stored<asFlag>("RespectCanCollide"),
            stored<asFlag>("BruteForceAllSlow"),
            stored<asFlag>("IgnoreWater"),
        },
    .methods = {{"AddToFilter", addToFilter<Type::RaycastParams>}},
    .metamethods = {{"__eq", equalParams}, {"__tostring", raycastParamsText}},
};

int createOverlapParams(lua_State* L)
{
    pushBlank(L, Type::OverlapParams);
    addFilterDefaults(L);
    setField(L, "MaxParts", 0);
    setField(L, "Tolerance", 0);
    setContents(L);
    return 1;
}

int overlapParamsText(lua_State* L)
{
    return giveText(L, Type::OverlapParams, {"MaxParts", "Tolerance"});
}

constexpr DataType kOverlapParams = {
    .type = Type::OverlapParams,
    .constructors = {{"new", createOverlapParams}},
    .fields =
        {
            stored<asInstances>("FilterDescendantsInstances"),
            stored<asItem<kFilterType>>("FilterType"),
            stored<asInstancesOrNil>("ExcludeInstances"),
            stored<asInstancesOrNil>("IncludeInstances"),
            stored<asText>("CollisionGroup"),
            stored<asFlag>("RespectCanCollide"),
            stored<asFlag>("BruteForceAllSlow"),
            stored<asInteger>("MaxParts"),
            stored<asTolerance>("Tolerance"),
        },
    .methods = {{"AddToFilter", addToFilter<Type::OverlapParams>}},
    .metamethods = {{"__eq", equalParams}, {"__tostring", overlapParamsText}},
};

constexpr std::string_view kSortType = "CatalogSortType";
constexpr std::string_view kSortAggregation = "CatalogSortAggregation";
constexpr std::string_view kCategoryFilter = "CatalogCategoryFilter";
constexpr std::string_view kSalesTypeFilter = "SalesTypeFilter";
constexpr std::string_view kCreatorType = "CreatorTypeFilter";
constexpr std::string_view kBundleType = "BundleType";
constexpr std::string_view kAssetType = "AvatarAssetType";

int createCatalogSearchParams(lua_State* L)
{
    pushBlank(L, Type::CatalogSearchParams);
    setField(L, "SearchKeyword", "");
    setField(L, "MinPrice", 0);
    setField(L, "MaxPrice", INT32_MAX);
    setField(L, "SortType", &enumItem(kSortType, "Relevance"));
    setField(L, "SortAggregation", &enumItem(kSortAggregation, "AllTime"));
    setField(L, "CategoryFilter", &enumItem(kCategoryFilter, "None"));
    setField(L, "SalesTypeFilter", &enumItem(kSalesTypeFilter, "All"));
    setField(L, "IncludeOffSale", false);
    setField(L, "CreatorName", "");
    setField(L, "CreatorType", &enumItem(kCreatorType, "All"));
    setField(L, "CreatorId", 0);
    setField(L, "Limit", 30);
    for (const char* list : {"BundleTypes", "AssetTypes"})
    {
        lua_newtable(L);
        lua_setreadonly(L, -1, true);
        lua_setfield(L, -2, list);
    }
    setContents(L);
    return 1;
}

constexpr DataType kCatalogSearchParams = {
    .type = Type::CatalogSearchParams,
    .constructors = {{"new", createCatalogSearchParams}},
    .fields =
        {
            stored<asText>("SearchKeyword"),
            stored<asInteger>("MinPrice"),
            stored<asInteger>("MaxPrice"),
            stored<asItem<kSortType>>("SortType"),
            stored<asItem<kSortAggregation>>("SortAggregation"),
            stored<asItem<kCategoryFilter>>("CategoryFilter"),
            stored<asItem<kSalesTypeFilter>>("SalesTypeFilter"),
            stored<asItems<kBundleType>>("BundleTypes"),
            stored<asItems<kAssetType>>("AssetTypes"),
            stored<asFlag>("IncludeOffSale"),
            stored<asText>("CreatorName"),
            stored<asItem<kCreatorType>>("CreatorType"),
            stored<asId>("CreatorId"),
            stored<asInteger>("Limit"),
        },
    .metamethods = {{"__eq", equalParams}},
};

} // namespace

void openQueryParams(lua_State* L)
{
    open(L, kRaycastParams);
    open(L, kOverlapParams);
    open(L, kCatalogSearchParams);
}

} // namespace mohs::binding
