#include "vm/roblox/instance_tree.h"

#include "modules/instance_route.h"
#include "vm/machine.h"
#include "vm/roblox/instance_members.h"
#include "vm/roblox/live_instance.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

/// A class with no members of its own that matter, so an unknown name there is a missing child.
bool isPlainContainer(const Instance& instance)
{
    constexpr std::array<std::string_view, 12> kClasses = {
        "Folder",
        "ModuleScript",
        "Script",
        "LocalScript",
        "Configuration",
        "BindableEvent",
        "ReplicatedStorage",
        "ServerStorage",
        "ServerScriptService",
        "StarterPack",
        "StarterPlayerScripts",
        "StarterCharacterScripts",
    };
    const LiveInstance* live = LiveInstance::from(&instance);
    return isOneOf(instance.className, kClasses) || (live && live->isWhollyKnown());
}

/// Whether the running code asks for this child on the way to a `require`.
bool isOnTheWayToAModule(lua_State* L, const Instance& parent, std::string_view name)
{
    ModuleCache& modules = Machine::of(L).modules;
    lua_Debug frame;
    if (!modules.project.place || !lua_getinfo(L, 1, "s", &frame) || frame.source[0] != '@' || frame.source[1] == '@')
        return false;

    Module& module = modules.inProject(frame.source + 1);
    const Instance* script = modules.project.place->instanceOf(module.path);
    SourceFacts facts = modules.factsOf(module);
    for (InstanceRoute& route : facts.routes)
    {
        while (!route.steps.empty())
        {
            bool asksForName = route.steps.back().name == name;
            route.steps.pop_back();
            // A service that the project does not mention is in no tree that a route can follow.
            bool isAtService = route.startsAtGame && route.steps.size() == 1 && route.steps[0].name == parent.className;
            if (asksForName && (isAtService || route.follow(*modules.project.place, script) == &parent))
                return true;
        }
    }
    return false;
}

/// Whether an unknown name is a child that the project should have, and no member that only the engine has.
bool isMissingChild(lua_State* L, const Instance& parent, std::string_view name)
{
    if (isMemberOfEveryInstance(name))
        return false;
    if (parent.className == "ReplicatedFirst")
        return name != "RemoveDefaultLoadingScreen";
    if (isPlainContainer(parent))
        return true;
    // The engine fills these itself, with modules too.
    constexpr std::array<std::string_view, 4> kFilledByEngine = {"DataModel", "Players", "Chat", "TextChatService"};
    bool isProjects =
        !parent.isLive && parent.content != Content::Opaque && !isOneOf(parent.className, kFilledByEngine);
    return isProjects && isOnTheWayToAModule(L, parent, name);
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

const Instance& standIn(lua_State* L, const Instance& parent, std::string_view name, std::string_view className)
{
    Instance fresh{std::string(name), std::string(className), &parent};
    return Machine::of(L).world.standIns.try_emplace({&parent, fresh.name}, fresh).first->second;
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
    const Instance* ancestor = selfInstance(L).parent;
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
    const Instance* inner = &selfInstance(L);
    const Instance* outer = toInstance(L, 2);
    if (IsAncestor)
        std::swap(inner, outer);
    return give(L, inner && outer && inner != outer && inner->isWithin(*outer));
}

} // namespace

const Instance& selfInstance(lua_State* L)
{
    const Instance* instance = toInstance(L, 1);
    if (!instance)
        raise(L, "Expected ':' not '.' calling a member function");
    return *instance;
}

const Instance& serviceNamed(lua_State* L, std::string_view name)
{
    const Instance& game = Machine::of(L).modules.project.place->game();
    auto declared = std::ranges::find(game.children, name, &Instance::className);
    return declared != game.children.end() ? **declared : standIn(L, game, name, name);
}

const Instance* expectedChild(lua_State* L, const Instance& parent, std::string_view name)
{
    constexpr std::array<std::string_view, 6> kPackageFolders = {
        "Packages", "DevPackages", "Dev", "node_modules", "@jsdotlua", "@rbxts"
    };

    if (const Instance* child = parent.find(name); child || parent.isLive)
        return child;
    if (parent.className == "DataModel" && isAlwaysPresentService(name))
        return &serviceNamed(L, name);
    if (namesJestGlobals(name))
        return &standIn(L, parent, name, "ModuleScript");
    return isOneOf(name, kPackageFolders) ? &standIn(L, parent, name, "Folder") : nullptr;
}

void touchMember(lua_State* L, const Instance& instance, std::string_view name)
{
    // A player's or a store's own name is not what one would look up.
    const std::string& owner = instance.isLive ? instance.className : instance.name;
    touchEngine(L, format("{}.{}", instance.className == "DataModel" ? "game" : owner, name));
}

void raiseMissing(lua_State* L, const Instance& instance, std::string_view name)
{
    if (!isMissingChild(L, instance, name))
        touchMember(L, instance, name);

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
    const Instance& instance = selfInstance(L);
    if (instance.content == Content::Opaque)
        touchEngine(L, format("{}:{}", instance.name, method));
    return instance;
}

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

void pushService(lua_State* L, std::string_view name)
{
    pushInstance(L, &serviceNamed(L, name));
}

void addTreeMethods(lua_State* L)
{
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
         {"IsA", [](lua_State* L) { return give(L, checkIsA(L, selfInstance(L), checkText(L, 2))); }}}
    );
}

} // namespace mohs
