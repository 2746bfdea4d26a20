#include "sim/enums.h"

#include "sim/record.h"
#include "sim/simulator.h"

namespace mohs
{

namespace
{

struct EnumType
{
    std::string_view name;
    /// With spaces between, by rising value.
    std::string_view items;
    int firstValue = 0;
};

constexpr std::array<EnumType, 10> kEnums = {{
    {"CloseReason", "Unknown RobloxMaintenance DeveloperShutdown DeveloperUpdate ServerEmpty OutOfMemory"},
    {"CurrencyType", "Default Robux Tix"},
    {"DataStoreRequestType",
     "GetAsync SetIncrementAsync UpdateAsync GetSortedAsync SetIncrementSortedAsync OnUpdate ListAsync GetVersionAsync "
     "RemoveVersionAsync StandardRead StandardWrite StandardList StandardRemove OrderedRead OrderedWrite OrderedList "
     "OrderedRemove"},
    {"MembershipType", "None BuildersClub TurboBuildersClub OutrageousBuildersClub Premium"},
    {"PlayerExitReason", "Unknown PlatformKick CreatorKick"},
    {"ProductPurchaseChannel", "InExperience ExperienceDetailsPage AdReward CommerceProduct", 1},
    {"ProductPurchaseDecision", "NotProcessedYet PurchaseGranted"},
    {"ReceiptDecision", "NotProcessedYet Processed"},
    {"ReceiptType", "DeveloperProduct RobuxTransferSender RobuxTransferReceiver"},
    {"SortDirection", "Ascending Descending"},
}};

const EnumType* findEnum(std::string_view name)
{
    const auto* found = std::ranges::find(kEnums, name, &EnumType::name);
    return found == kEnums.end() ? nullptr : found;
}

int getItems(lua_State* L);

const Class& enumClass()
{
    static const Class kClass{.name = "Enum", .methods = {{"GetEnumItems", getItems}}, .typeName = "Enum"};
    return kClass;
}

const Class& itemClass()
{
    static const Class kClass{.name = "EnumItem", .typeName = "EnumItem"};
    return kClass;
}

int getItems(lua_State* L)
{
    const auto& type = Record::selfOf<const EnumType>(L, enumClass());
    lua_newtable(L);
    for (std::string_view item : split(type.items, ' '))
    {
        pushEnumItem(L, type.name, item);
        lua_rawseti(L, -2, lua_objlen(L, -2) + 1);
    }
    return 1;
}

void buildEnum(lua_State* L, const EnumType& type)
{
    auto* self = const_cast<EnumType*>(&type);
    Record record(L, enumClass(), self);
    record.set("__text", std::string(type.name));
    double value = type.firstValue;
    for (std::string_view word : split(type.items, ' '))
    {
        std::string name(word);
        Record item(L, itemClass(), self);
        lua_pushvalue(L, -2);
        item.take("EnumType")
            .set("Name", name)
            .set("Value", value++)
            .set("__text", format("Enum.{}.{}", type.name, name));
        record.take(name.c_str());
    }
}

} // namespace

bool pushEnumType(lua_State* L, std::string_view name)
{
    const EnumType* type = findEnum(name);
    if (type)
        Simulator::of(L).pushOnce(L, type, [&] { buildEnum(L, *type); });
    return type != nullptr;
}

void pushEnumItem(lua_State* L, std::string_view type, std::string_view item)
{
    pushEnumType(L, type);
    Record::at(L, -1, enumClass()).push(std::string(item).c_str());
    lua_remove(L, -2);
}

std::string_view toEnumItem(lua_State* L, int index, std::string_view name)
{
    const EnumType& type = *findEnum(name);
    std::string wanted = optionalText(L, index).value_or("");
    if (Record::classAt(L, index) == &itemClass() && Record::at(L, index, itemClass()).self() == &type)
        wanted = Record::at(L, index, itemClass()).text("Name");

    double value = type.firstValue;
    for (std::string_view item : split(type.items, ' '))
        if (item == wanted || (lua_type(L, index) == LUA_TNUMBER && lua_tonumber(L, index) == value++))
            return item;
    return {};
}

std::string_view checkEnumItem(lua_State* L, int index, std::string_view type)
{
    std::string_view item = toEnumItem(L, index, type);
    if (item.empty())
        luaL_typeerror(L, index, format("Enum.{}", type).c_str());
    return item;
}

} // namespace mohs
