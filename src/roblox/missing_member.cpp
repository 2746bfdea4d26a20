#include "roblox/missing_member.h"

#include "modules/instance_route.h"
#include "roblox/needs_engine.h"
#include "roblox/userdata.h"
#include "roblox/world.h"
#include "vm/runtime.h"

namespace mohs
{

namespace
{

constexpr size_t kMostSuggested = 2000;

constexpr std::array<std::string_view, 6> kPackageFolders = {
    "Packages", "DevPackages", "Dev", "node_modules", "@jsdotlua", "@rbxts"
};

/// A project fills these. In other services a place has what was built in Studio, or what the engine adds.
constexpr std::array<std::string_view, 5> kServicesOfCode = {
    "ReplicatedFirst", "ReplicatedStorage", "ServerScriptService", "ServerStorage", "StarterPack"
};

/// The engine puts modules into these too.
constexpr std::array<std::string_view, 4> kFilledByEngine = {"DataModel", "Players", "Chat", "TextChatService"};

bool isOneOf(std::string_view word, std::span<const std::string_view> words)
{
    return std::ranges::find(words, word) != words.end();
}

/// Whether the running code asks for this child on the way to a `require`.
bool isOnTheWayToAModule(lua_State* L, const PlaceNode& parent, std::string_view name)
{
    ModuleCache& modules = Runtime::of(L).modules;
    lua_Debug frame;
    if (!modules.project.place || !lua_getinfo(L, 1, "s", &frame) || frame.source[0] != '@' || frame.source[1] == '@')
        return false;

    Module& module = modules.inProject(frame.source + 1);
    const PlaceNode* script = modules.project.place->instanceOf(module.path);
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

/// Whether only the engine can say that there is no such child.
bool isEnginesToSay(lua_State* L, Instance& parent, std::string_view name)
{
    if (parent.hasUnknownClass())
        return true;
    if (!mayHaveOtherChildren(parent))
        return false;
    return isOneOf(parent.type.name(), kFilledByEngine) || !isOnTheWayToAModule(L, *parent.node(), name);
}

std::string hintFor(Instance& instance, std::string_view name)
{
    if (const PlaceNode* node = instance.node(); node && !node->missingPath.empty())
        return format(" Its path {} does not exist; install the packages or submodules.", node->missingPath);

    Strings names = instance.type.memberNames();
    if (instance.children().size() <= kMostSuggested)
        for (const Instance& child : instance.children())
            names.push_back(child.name());
    return suggestion(name, names);
}

} // namespace

Instance* expectedChild(Instance& parent, std::string_view name)
{
    if (Instance* child = parent.findChild(name))
        return child;
    World& world = parent.world;
    if (world.isGame(parent) && world.isSimulated())
        if (const Class* type = world.classes.find(name); type && type->info.isService)
            return &world.service(*type);

    bool isModule = namesJestGlobals(name);
    bool isForSpec = world.realm.isHome() || !world.isSimulated();
    if ((!isModule && !isOneOf(name, kPackageFolders)) || !isForSpec || !parent.node() || parent.isClone())
        return nullptr;
    return world.instanceOf(world.place().standIn(*parent.node(), name, isModule ? "ModuleScript" : "Folder"));
}

bool mayHaveOtherChildren(Instance& parent)
{
    if (parent.world.isSimulated() || !parent.node())
        return false;
    // A model file lists all that its instances hold.
    if (parent.node()->table && parent.service() != &parent)
        return false;
    bool holdsCode = parent.isA("LuaSourceContainer") || parent.isA("Folder") || parent.isA("Configuration") ||
                     parent.isA("StarterPlayerScripts") || isOneOf(parent.type.name(), kServicesOfCode);
    return !holdsCode;
}

std::string nameOfMember(const Instance& instance, std::string_view member, char separator)
{
    // A player's or a store's own name is not what one would look up.
    std::string_view owner = instance.world.isSimulated() ? instance.type.name() : instance.name();
    return format("{}{}{}", instance.world.isGame(instance) ? "game" : owner, separator, member);
}

void raiseMissing(lua_State* L, Instance& instance, std::string_view name)
{
    if (isEnginesToSay(L, instance, name))
        needEngine(L, format("{}.{}", instance.world.isGame(instance) ? "game" : instance.name(), name));
    std::string hint = hintFor(instance, name);
    raiseNoMember(
        L, name, format("{} \"{}\"{}{}", instance.type.name(), instance.fullName(), hint.empty() ? "" : ".", hint)
    );
}

} // namespace mohs
