#include "sim/game/input.h"

#include "roblox/enums.h"
#include "roblox/members.h"

// ContextActionService.
namespace mohs
{

namespace
{

constexpr double kDefaultPriority = 2000;

struct Action
{
    std::string name;
    double priority;
    Ref function;
    /// The `realmId` of the thread that bound it, so that it ends with its script.
    uint32_t binder = 0;
    /// Keys and types of input.
    std::vector<const EnumItem*> inputs;
};

/// In the order that they are offered an input: by falling priority, and the newest first.
using Actions = std::vector<Action>;

Actions& actionsOfSelf(lua_State* L)
{
    return Client::ofSelf(L, "ContextActionService").state.get<Actions>();
}

int unbind(lua_State* L)
{
    Actions& actions = actionsOfSelf(L);
    if (auto old = std::ranges::find(actions, checkText(L, 2), &Action::name); old != actions.end())
    {
        old->function.release(L);
        actions.erase(old);
    }
    return 0;
}

int unbindAll(lua_State* L)
{
    for (Action& action : std::exchange(actionsOfSelf(L), {}))
        action.function.release(L);
    return 0;
}

/// The keys that move a character by default.
std::vector<std::string_view> keysOf(const EnumItem& playerAction)
{
    if (playerAction.name == "CharacterForward")
        return {"W", "Up"};
    if (playerAction.name == "CharacterBackward")
        return {"S", "Down"};
    if (playerAction.name == "CharacterJump")
        return {"Space"};
    return {playerAction.name == "CharacterLeft" ? "A" : "D"};
}

int bind(lua_State* L, double priority, int firstInput)
{
    luaL_checktype(L, 3, LUA_TFUNCTION);
    Action action{std::string(checkText(L, 2)), priority};
    for (int index = firstInput; index <= lua_gettop(L); ++index)
    {
        const EnumItem* item = toEnumItem(L, index);
        if (!item)
            luaL_typeerror(L, index, "a KeyCode, a UserInputType or one of PlayerActions");
        action.inputs.push_back(item);
        if (item->type->name == "PlayerActions")
            for (std::string_view key : keysOf(*item))
                action.inputs.push_back(&enumItem("KeyCode", key));
    }
    unbind(L);
    action.binder = ThreadData::of(L).realmId;
    action.function = Ref(L, 3, Instance::self(L).world.realm.owner);
    Actions& actions = actionsOfSelf(L);
    auto place = std::ranges::find_if(actions, [priority](const Action& other) { return other.priority <= priority; });
    actions.insert(place, std::move(action));
    return 0;
}

/// For the looks of a touch button, which a device with a keyboard does not show.
int ignore(lua_State* L)
{
    actionsOfSelf(L);
    return 0;
}

int getButton(lua_State* L)
{
    actionsOfSelf(L);
    return giveNil(L);
}

} // namespace

bool callActions(lua_State* L, Client& client, Instance& input)
{
    Actions& actions = client.state.get<Actions>();
    auto isBound = [&input](const EnumItem* item)
    {
        return item == input.stored<const EnumItem*>("KeyCode") ||
               item == input.stored<const EnumItem*>("UserInputType");
    };
    Strings names;
    for (const Action& action : actions)
        if (!client.runtime.hasStopped(action.binder) && std::ranges::any_of(action.inputs, isBound))
            names.push_back(action.name);

    for (const std::string& name : names)
    {
        // An earlier handler may have unbound it.
        auto action = std::ranges::find(actions, name, &Action::name);
        if (action == actions.end())
            continue;
        lua_rawcheckstack(L, 5);
        action->function.push(L);
        pushText(L, name);
        pushValue(L, input.get(L, "UserInputState"));
        input.push(L);
        auto passes = std::make_shared<bool>(false);
        auto onEnd = [passes](lua_State* thread, bool succeeded)
        {
            *passes = succeeded &&
                      toEnumItem(thread, SimulatedRealm::kFirstResult) == &enumItem("ContextActionResult", "Pass");
            return false;
        };
        client.start(L, 3, onEnd);
        lua_pop(L, 1);
        if (!*passes)
            return true;
    }
    return false;
}

void addActions(Behaviours& all)
{
    all.push_back({
        .className = "ContextActionService",
        .methods = {
            {"BindAction", [](lua_State* L) { return bind(L, kDefaultPriority, 5); }},
            {"BindActionAtPriority", [](lua_State* L) { return bind(L, luaL_checknumber(L, 5), 6); }},
            {"UnbindAction", unbind},
            {"UnbindAllActions", unbindAll},
            {"GetButton", getButton},
            {"SetTitle", ignore},
            {"SetImage", ignore},
            {"SetPosition", ignore},
            {"SetDescription", ignore}
        },
    });
}

} // namespace mohs
