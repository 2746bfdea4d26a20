#include "vm/roblox/roblox.h"

#include "vm/machine.h"
#include "vm/roblox/instance_members.h"
#include "vm/roblox/instance_tree.h"
#include "vm/roblox/live_instance.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

/// What a name means on an instance, beside the methods.
enum class Member : uint8_t
{
    Parent = 1,
    Name,
    ClassName,
    /// Every instance has it, and only the engine can serve it.
    Engine,
};

/// Plain values as they are; Rojo's typed ones, such as `{ "Vector3": [...] }`, are the engine's.
int giveDeclared(lua_State* L, const Json& value, std::string_view what)
{
    const Json& inner = value.members().size() == 1 ? value.members()[0].second : value;
    bool isPlain =
        !value.object() || isOneOf(
                               value.members().empty() ? "" : value.members()[0].first,
                               std::array<std::string_view, 5>{"String", "Bool", "Float64", "Float32", "Int64"}
                           );
    if (!isPlain || inner.array() || inner.object())
        touchEngine(L, what);
    pushJson(L, inner);
    return 1;
}

int getAttribute(lua_State* L)
{
    return giveDeclared(
        L, withKnownChildren(L, "GetAttribute").attributes[checkText(L, 2)], "an attribute of an engine type"
    );
}

int getAttributes(lua_State* L)
{
    const Instance& instance = withKnownChildren(L, "GetAttributes");
    lua_newtable(L);
    for (const auto& [name, value] : instance.attributes.members())
    {
        giveDeclared(L, value, "an attribute of an engine type");
        lua_setfield(L, -2, name.c_str());
    }
    return 1;
}

Signal& bindableSignal(lua_State* L, const char* method)
{
    auto& signals = Machine::of(L).world.bindableSignals;
    const Instance& instance = selfInstance(L);
    if (instance.className != "BindableEvent" || (instance.parent && std::string_view(method) == "Destroy"))
        touchEngine(L, format("{}:{}", instance.name, method));
    return signals[&instance];
}

int fire(lua_State* L)
{
    bindableSignal(L, "Fire").fire(L, lua_gettop(L) - 1, true);
    return 0;
}

int destroy(lua_State* L)
{
    bindableSignal(L, "Destroy").disconnectAll(L);
    return 0;
}

/// Members that only some classes have. The second upvalue holds their methods, as "Class.Name".
bool pushClassMember(lua_State* L, const Instance& instance, std::string_view name)
{
    if (!instance.isLive &&
        lua_rawgetfield(L, lua_upvalueindex(2), format("{}.{}", instance.className, name).c_str()) != LUA_TNIL)
        return true;

    const auto* frameSignal = std::ranges::find(World::kFrameSignals, name);
    if (!instance.isLive && instance.className == "RunService" && frameSignal != World::kFrameSignals.end())
        Machine::of(L).world.frameSignals[static_cast<size_t>(frameSignal - World::kFrameSignals.begin())].push(L);
    else if (instance.className == "BindableEvent" && name == "Event")
        bindableSignal(L, "Event").push(L);
    else if (instance.content == Content::Text && name == "Value")
        pushText(L, readTextValue(instance));
    else if (instance.className.ends_with("Value") && name == "Value" && !instance.properties[name].isNull())
        giveDeclared(L, instance.properties[name], instance.name + ".Value");
    else
        return false;
    return true;
}

int index(lua_State* L)
{
    const Instance& instance = selfInstance(L);
    std::string_view name = checkText(L, 2);
    if (LiveInstance* live = LiveInstance::from(&instance); live && live->pushMember(L, name))
        return 1;
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TFUNCTION)
        return 1;

    auto member = static_cast<Member>(lua_tointeger(L, -1));
    if (member == Member::Parent)
        return give(L, instance.parent);
    if (member == Member::Engine || (member == Member::ClassName && instance.className == "Instance"))
        touchMember(L, instance, name);
    if (member == Member::Name || member == Member::ClassName)
    {
        pushText(L, member == Member::Name ? instance.name : instance.className);
        return 1;
    }

    if (const Instance* child = expectedChild(L, instance, name))
        return give(L, child);
    if (!pushClassMember(L, instance, name))
        raiseMissing(L, instance, name);
    return 1;
}

int assign(lua_State* L)
{
    const Instance& instance = selfInstance(L);
    if (LiveInstance* live = LiveInstance::from(&instance); live && live->assign(L, checkText(L, 2)))
        return 0;
    if (instance.className != "BindableEvent" || instance.parent || checkText(L, 2) != "Name")
        touchEngine(L, format("setting {}.{}", instance.name, checkText(L, 2)));
    // One without a parent is from Instance.new, and so this VM's own.
    const_cast<Instance&>(instance).name = checkText(L, 3);
    return 0;
}

int newInstance(lua_State* L)
{
    std::string_view className = checkText(L, 1);
    if (Extension* extension = Machine::of(L).extension.get(); extension && extension->pushNewInstance(L, className))
        return 1;
    if (className != "BindableEvent" || !lua_isnoneornil(L, 2))
        touchEngine(L, format("Instance.new(\"{}\")", className));
    return give(L, &Machine::of(L).world.bindables.emplace_back(Instance{"BindableEvent", "BindableEvent"}));
}

void pushMembers(lua_State* L)
{
    lua_newtable(L);
    addTreeMethods(L);
    setFunctions(
        L,
        {{"GetAttribute", getAttribute},
         {"GetAttributes", getAttributes},
         {"Destroy", destroy},
         {"GetFullName", [](lua_State* L) { return pushText(L, selfInstance(L).fullName()), 1; }}}
    );

    auto mark = [&](const char* name, Member member)
    {
        lua_pushinteger(L, static_cast<int>(member));
        lua_setfield(L, -2, name);
    };
    mark("Parent", Member::Parent);
    mark("Name", Member::Name);
    mark("ClassName", Member::ClassName);
    for (const char* name : kEngineOnlyMembers)
        mark(name, Member::Engine);
}

void pushClassMethods(lua_State* L)
{
    auto yes = [](lua_State* L) { return give(L, true); };
    auto no = [](lua_State* L) { return give(L, false); };
    auto getService = [](lua_State* L) { return selfInstance(L), give(L, &serviceNamed(L, checkText(L, 2))); };
    lua_newtable(L);
    // The flags are those of an Open Cloud task, so that a test behaves the same there.
    setFunctions(
        L,
        {{"DataModel.GetService", getService},
         {"DataModel.FindService", getService},
         {"DataModel.IsLoaded", yes},
         {"RunService.IsServer", yes},
         {"RunService.IsClient", no},
         {"RunService.IsStudio", no},
         {"RunService.IsRunning", no},
         {"RunService.IsRunMode", no},
         {"RunService.IsEdit", no},
         {"BindableEvent.Fire", fire}}
    );
}

} // namespace

const Instance* toInstance(lua_State* L, int index)
{
    const auto* box = static_cast<const Instance**>(lua_touserdatatagged(L, index, InstanceTag));
    return box ? *box : nullptr;
}

void pushInstance(lua_State* L, const Instance* instance)
{
    if (!instance)
    {
        lua_pushnil(L);
        return;
    }

    auto* key = const_cast<Instance*>(instance);
    lua_getref(L, Machine::of(L).instancesRef);
    if (lua_rawgetp(L, -1, key) == LUA_TNIL)
    {
        lua_pop(L, 1);
        *static_cast<const Instance**>(lua_newuserdatataggedwithmetatable(L, sizeof(void*), InstanceTag)) = instance;
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, key);
    }
    lua_remove(L, -2);
}

void openInstances(lua_State* L)
{
    lua_createtable(L, 0, 256);
    Machine::of(L).instancesRef = lua_ref(L, -1);
    lua_pop(L, 1);

    beginType(L, "Instance");
    pushMembers(L);
    pushClassMethods(L);
    lua_pushcclosure(L, index, "__index", 2);
    lua_setfield(L, -2, "__index");
    setFunctions(
        L, {{"__newindex", assign}, {"__tostring", [](lua_State* L) { return pushText(L, selfInstance(L).name), 1; }}}
    );
    finishType(L, InstanceTag);

    lua_getglobal(L, "Instance");
    lua_pushcfunction(L, newInstance, "new");
    lua_rawsetfield(L, -2, "new");
    lua_pop(L, 1);
}

} // namespace mohs
