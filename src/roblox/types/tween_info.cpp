#include "roblox/types/tween_info.h"

#include "roblox/types/binding.h"
#include "roblox/types/families.h"

namespace mohs::binding
{

namespace
{

int create(lua_State* L)
{
    TweenInfo info;
    info.time = argumentOr(L, 1, info.time);
    info.style = &optionalEnumItem(L, 2, "EasingStyle", "Quad");
    info.direction = &optionalEnumItem(L, 3, "EasingDirection", "Out");
    info.repeatCount = toInt32(luaL_optnumber(L, 4, 0));
    info.reverses = luaL_optboolean(L, 5, false) != 0;
    info.delayTime = argumentOr(L, 6, info.delayTime);
    return result(L, info);
}

std::string text(const TweenInfo& info)
{
    return format(
        "Time:{} DelayTime:{} RepeatCount:{} Reverses:{} EasingDirection:{} EasingStyle:{}",
        brief(info.time),
        brief(info.delayTime),
        info.repeatCount,
        info.reverses ? "True" : "False",
        info.direction->name,
        info.style->name
    );
}

constexpr DataType kTweenInfo = {
    .type = Type::TweenInfo,
    .constructors = {{"new", create}},
    .fields =
        {
            field<&TweenInfo::time>("Time"),
            field<&TweenInfo::style>("EasingStyle"),
            field<&TweenInfo::direction>("EasingDirection"),
            field<&TweenInfo::repeatCount>("RepeatCount"),
            field<&TweenInfo::reverses>("Reverses"),
            field<&TweenInfo::delayTime>("DelayTime"),
        },
    .metamethods = {{"__eq", equal<TweenInfo>}, {"__tostring", bound<text>}},
};

} // namespace

void openTweenInfo(lua_State* L)
{
    open(L, kTweenInfo);
}

} // namespace mohs::binding
