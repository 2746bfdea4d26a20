#include "vm/roblox/roblox.h"

#include "modules/instance_route.h"
#include "vm/machine.h"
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

template<size_t Count>
bool isOneOf(std::string_view word, const std::array<std::string_view, Count>& words)
{
    return std::ranges::find(words, word) != words.end();
}

/// A class with no members of its own that matter, so an unknown name there is a missing child.
bool isPlainContainer(const Instance& instance)
{
    constexpr std::array<std::string_view, 11> kClasses = {
        "Folder",
        "ModuleScript",
        "Script",
        "LocalScript",
        "Configuration",
        "BindableEvent",
        "ReplicatedStorage",
        "ServerStorage",
        "ServerScriptService",
        "StarterPlayerScripts",
        "StarterCharacterScripts",
    };
    const LiveInstance* live = LiveInstance::from(&instance);
    return isOneOf(instance.className, kClasses) || (live && live->isWhollyKnown());
}

const std::vector<const Instance*>& childrenOf(const Instance& instance)
{
    if (LiveInstance* live = LiveInstance::from(&instance))
        live->loadChildren();
    return instance.children;
}

bool isA(const Instance& instance, std::string_view className)
{
    bool isScript = instance.className == "Script" || instance.className == "LocalScript";
    return className == instance.className || className == "Instance" || className == "Object" ||
           (isScript && (className == "BaseScript" || className == "Script")) ||
           (className == "LuaSourceContainer" && (isScript || instance.className == "ModuleScript")) ||
           (className == "ValueBase" && instance.className.ends_with("Value")) ||
           (className == "ServiceProvider" && instance.className == "DataModel");
}

const Instance& self(lua_State* L)
{
    const Instance* instance = toInstance(L, 1);
    if (!instance)
        raise(L, "Expected ':' not '.' calling a member function");
    return *instance;
}

const Instance& standIn(lua_State* L, const Instance& parent, std::string_view name, std::string_view className)
{
    Instance fresh{std::string(name), std::string(className), &parent};
    return Machine::of(L).world.standIns.try_emplace({&parent, fresh.name}, fresh).first->second;
}

const Instance& service(lua_State* L, std::string_view name)
{
    const Instance& game = Machine::of(L).modules.project.place->game();
    auto declared = std::ranges::find(game.children, name, &Instance::className);
    return declared != game.children.end() ? **declared : standIn(L, game, name, name);
}

/// A child that a script takes for granted. The way to Jest's globals is there even when nothing is installed.
const Instance* expectedChild(lua_State* L, const Instance& parent, std::string_view name)
{
    constexpr std::array<std::string_view, 6> kPackageFolders = {
        "Packages", "DevPackages", "Dev", "node_modules", "@jsdotlua", "@rbxts"
    };

    if (const Instance* child = parent.find(name); child || parent.isLive)
        return child;
    if (parent.className == "DataModel" && isAlwaysPresentService(name))
        return &service(L, name);
    if (namesJestGlobals(name))
        return &standIn(L, parent, name, "ModuleScript");
    return isOneOf(name, kPackageFolders) ? &standIn(L, parent, name, "Folder") : nullptr;
}

[[noreturn]] void raiseMissing(lua_State* L, const Instance& instance, std::string_view name)
{
    if (!isPlainContainer(instance))
        touchEngine(L, format("{}.{}", instance.className == "DataModel" ? "game" : instance.name, name));

    Strings names;
    for (const Instance* child : instance.children)
        names.push_back(child->name);
    std::string hint = suggestion(name, names);
    if (!instance.missingPath.empty())
        hint = format(" Its path {} does not exist; install the packages or submodules.", instance.missingPath);
    else if (hint.empty() && contains(instance.fullName(), "Packages"))
        hint = " If it is a package, run `wally install`.";
    raise(L, format("{} is not a valid member of {} \"{}\".{}", name, instance.className, instance.fullName(), hint));
}

const Instance& withKnownChildren(lua_State* L, const char* method)
{
    const Instance& instance = self(L);
    if (instance.content == Content::Opaque)
        touchEngine(L, format("{}:{}", instance.name, method));
    return instance;
}

int give(lua_State* L, const Instance* instance)
{
    pushInstance(L, instance);
    return 1;
}

int give(lua_State* L, bool flag)
{
    lua_pushboolean(L, flag);
    return 1;
}

/// Only the engine knows the class of a binary model, and what most classes inherit.
bool checkIsA(lua_State* L, const Instance& instance, std::string_view className)
{
    constexpr std::array<std::string_view, 8> kLeaves = {
        "Folder", "ModuleScript", "LocalScript", "Script", "BaseScript", "LuaSourceContainer", "Plugin", "DataModel"
    };
    if (isA(instance, className))
        return true;
    bool isKnown = isPlainContainer(instance) || instance.className == "DataModel" || isOneOf(className, kLeaves);
    if (instance.content == Content::Opaque || !isKnown)
        touchEngine(L, format("{}:IsA(\"{}\")", instance.name, className));
    return false;
}

enum class Match : uint8_t
{
    ByName,
    ByClass,
    ByIsA,
};

template<Match How>
bool matches(lua_State* L, const Instance& instance)
{
    std::string_view wanted = checkText(L, 2);
    if (How == Match::ByIsA)
        return checkIsA(L, instance, wanted);
    return (How == Match::ByName ? instance.name : instance.className) == wanted;
}

template<Match How>
const Instance* search(lua_State* L, const Instance& parent, bool isRecursive)
{
    for (const Instance* child : childrenOf(parent))
        if (matches<How>(L, *child))
            return child;
    for (const Instance* child : parent.children)
        if (const Instance* found = isRecursive ? search<How>(L, *child, true) : nullptr)
            return found;
    return nullptr;
}

template<Match How>
int findChild(lua_State* L)
{
    const Instance& instance = withKnownChildren(L, "FindFirstChild");
    if (How == Match::ByName && !lua_toboolean(L, 3))
        return give(L, instance.find(checkText(L, 2)));
    return give(L, search<How>(L, instance, lua_toboolean(L, 3)));
}

template<Match How>
int findAncestor(lua_State* L)
{
    const Instance* ancestor = self(L).parent;
    while (ancestor && !matches<How>(L, *ancestor))
        ancestor = ancestor->parent;
    return give(L, ancestor);
}

int waitForChild(lua_State* L)
{
    const Instance& instance = withKnownChildren(L, "WaitForChild");
    bool givesUp = !lua_isnoneornil(L, 3) && isPlainContainer(instance);
    const Instance* child = givesUp ? instance.find(checkText(L, 2)) : expectedChild(L, instance, checkText(L, 2));
    // The tree never changes, so there is nothing to wait for.
    if (!child && !givesUp)
        raiseMissing(L, instance, checkText(L, 2));
    return give(L, child);
}

void appendChildren(lua_State* L, const Instance& instance, bool isRecursive)
{
    for (const Instance* child : childrenOf(instance))
    {
        pushInstance(L, child);
        lua_rawseti(L, -2, lua_objlen(L, -2) + 1);
        if (isRecursive)
            appendChildren(L, *child, true);
    }
}

template<bool IsRecursive>
int getChildren(lua_State* L)
{
    const Instance& instance = withKnownChildren(L, "GetChildren");
    lua_newtable(L);
    appendChildren(L, instance, IsRecursive);
    return 1;
}

template<bool IsAncestor>
int isRelated(lua_State* L)
{
    const Instance* inner = &self(L);
    const Instance* outer = toInstance(L, 2);
    if (IsAncestor)
        std::swap(inner, outer);
    return give(L, inner && outer && inner != outer && inner->isWithin(*outer));
}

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
    const Instance& instance = self(L);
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
    const Instance& instance = self(L);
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
        touchEngine(L, format("{}.{}", instance.name, name));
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
    const Instance& instance = self(L);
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
    setFunctions(
        L,
        {{"FindFirstChild", findChild<Match::ByName>},
         {"findFirstChild", findChild<Match::ByName>},
         {"FindFirstChildOfClass", findChild<Match::ByClass>},
         {"FindFirstChildWhichIsA", findChild<Match::ByIsA>},
         {"FindFirstAncestor", findAncestor<Match::ByName>},
         {"FindFirstAncestorOfClass", findAncestor<Match::ByClass>},
         {"FindFirstAncestorWhichIsA", findAncestor<Match::ByIsA>},
         {"WaitForChild", waitForChild},
         {"GetChildren", getChildren<false>},
         {"GetDescendants", getChildren<true>},
         {"IsAncestorOf", isRelated<true>},
         {"IsDescendantOf", isRelated<false>},
         {"GetAttribute", getAttribute},
         {"GetAttributes", getAttributes},
         {"Destroy", destroy},
         {"IsA", [](lua_State* L) { return give(L, checkIsA(L, self(L), checkText(L, 2))); }},
         {"GetFullName", [](lua_State* L) { return pushText(L, self(L).fullName()), 1; }}}
    );

    auto mark = [&](const char* name, Member member)
    {
        lua_pushinteger(L, static_cast<int>(member));
        lua_setfield(L, -2, name);
    };
    mark("Parent", Member::Parent);
    mark("Name", Member::Name);
    mark("ClassName", Member::ClassName);
    for (const char* name :
         {"Archivable",
          "AddTag",
          "ClearAllChildren",
          "Clone",
          "GetActor",
          "GetAttributeChangedSignal",
          "GetDebugId",
          "GetPropertyChangedSignal",
          "GetTags",
          "HasTag",
          "QueryDescendants",
          "Remove",
          "RemoveTag",
          "SetAttribute",
          "AncestryChanged",
          "AttributeChanged",
          "Changed",
          "ChildAdded",
          "ChildRemoved",
          "DescendantAdded",
          "DescendantRemoving",
          "Destroying"})
        mark(name, Member::Engine);
}

void pushClassMethods(lua_State* L)
{
    auto yes = [](lua_State* L) { return give(L, true); };
    auto no = [](lua_State* L) { return give(L, false); };
    auto getService = [](lua_State* L) { return self(L), give(L, &service(L, checkText(L, 2))); };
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

bool isAlwaysPresentService(std::string_view name)
{
    constexpr std::array<std::string_view, 14> kServices = {
        "Workspace",
        "Players",
        "Lighting",
        "ReplicatedFirst",
        "ReplicatedStorage",
        "ServerScriptService",
        "ServerStorage",
        "StarterGui",
        "StarterPack",
        "StarterPlayer",
        "SoundService",
        "Teams",
        "TestService",
        "HttpService",
    };
    return isOneOf(name, kServices);
}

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

void pushService(lua_State* L, std::string_view name)
{
    pushInstance(L, &service(L, name));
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
        L, {{"__newindex", assign}, {"__tostring", [](lua_State* L) { return pushText(L, self(L).name), 1; }}}
    );
    finishType(L, InstanceTag);

    lua_getglobal(L, "Instance");
    lua_pushcfunction(L, newInstance, "new");
    lua_rawsetfield(L, -2, "new");
    lua_pop(L, 1);
}

} // namespace mohs
