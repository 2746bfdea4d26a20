#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <array>

namespace mohs::binding
{

namespace
{

struct DockWidgetInfo
{
    static constexpr Type kType = Type::DockWidgetPluginGuiInfo;

    const EnumItem* dockState = nullptr;
    int32_t floatingWidth = 0;
    int32_t floatingHeight = 0;
    int32_t minWidth = 0;
    int32_t minHeight = 0;
    bool isEnabled = false;
    bool overridesRestore = false;
    std::array<char, 6> padding = {};

    bool operator==(const DockWidgetInfo& other) const = default;
};

int create(lua_State* L)
{
    DockWidgetInfo info;
    info.dockState = &optionalEnumItem(L, 1, "InitialDockState", "Right");
    info.isEnabled = luaL_optboolean(L, 2, false) != 0;
    info.overridesRestore = luaL_optboolean(L, 3, false) != 0;
    info.floatingWidth = toInt32(luaL_optnumber(L, 4, 0));
    info.floatingHeight = toInt32(luaL_optnumber(L, 5, 0));
    info.minWidth = toInt32(luaL_optnumber(L, 6, 0));
    info.minHeight = toInt32(luaL_optnumber(L, 7, 0));
    return result(L, info);
}

std::string text(const DockWidgetInfo& info)
{
    return format(
        "InitialDockState:{} InitialEnabled:{:d} InitialEnabledShouldOverrideRestore:{:d} "
        "FloatingXSize:{} FloatingYSize:{} MinWidth:{} MinHeight:{}",
        info.dockState->name,
        info.isEnabled,
        info.overridesRestore,
        info.floatingWidth,
        info.floatingHeight,
        info.minWidth,
        info.minHeight
    );
}

constexpr DataType kDockWidgetInfo = {
    .type = Type::DockWidgetPluginGuiInfo,
    .constructors = {{"new", create}},
    .fields =
        {
            field<&DockWidgetInfo::dockState>("InitialDockState"),
            field<&DockWidgetInfo::isEnabled>("InitialEnabled"),
            field<&DockWidgetInfo::overridesRestore>("InitialEnabledShouldOverrideRestore"),
            field<&DockWidgetInfo::floatingWidth>("FloatingXSize"),
            field<&DockWidgetInfo::floatingHeight>("FloatingYSize"),
            field<&DockWidgetInfo::minWidth>("MinWidth"),
            field<&DockWidgetInfo::minHeight>("MinHeight"),
        },
    .metamethods = {{"__eq", equal<DockWidgetInfo>}, {"__tostring", bound<text>}},
};

} // namespace

void openDockWidgetInfo(lua_State* L)
{
    open(L, kDockWidgetInfo);
}

} // namespace mohs::binding
