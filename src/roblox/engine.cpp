#include "roblox/engine.h"

#include "roblox/globals.h"
#include "roblox/needs_engine.h"
#include "vm/machine.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

[[noreturn]] void refuseToRequire(lua_State* L, Instance& instance)
{
    const PlaceNode* node = instance.node();
    std::string cause =
        node && !node->missingPath.empty()
            ? format("its path {} does not exist; install the packages or submodules", node->missingPath)
            : format("it is a {}, not a ModuleScript with a file", instance.type.name());
    raise(L, format("cannot require {}: {}", instance.fullName(), cause));
}

/// The `script` of the nearest Luau function on the stack, or null.
Instance* callingScript(lua_State* L)
{
    int top = lua_gettop(L);
    lua_rawcheckstack(L, 3);
    Instance* script = nullptr;
    lua_Debug frame;
    for (int level = 1; lua_getinfo(L, level, "f", &frame); ++level, lua_pop(L, 1))
    {
        if (lua_iscfunction(L, -1))
            continue;
        lua_getfenv(L, -1);
        lua_rawgetfield(L, -1, "script");
        script = toInstance(L, -1);
        break;
    }
    lua_settop(L, top);
    return script;
}

/// Follows the path at index 1 among Instances, where files would give another module. Null to leave it to the files.
Instance* followPath(lua_State* L)
{
    std::string_view path = checkText(L, 1);
    Instance* script = callingScript(L);
    if (!script)
        return nullptr;
    bool startsAtGame = path.starts_with("@game/") && !script->world.isLoaded;
    bool isRelative = path.starts_with("./") || path.starts_with("../") || path.starts_with("@self/");
    if (!startsAtGame && !(isRelative && (script->isClone() || !script->node())))
        return nullptr;

    Instance* at = path.starts_with('@') ? script : script->parent();
    for (std::string_view step : split(path, '/'))
    {
        if (step == "@game")
            at = &script->world.game();
        else if (at && step == "..")
            at = at->parent();
        else if (at && step != "." && step != "@self")
            at = at->findChild(step);
    }
    if (!at && startsAtGame)
        raise(L, format("cannot require \"{}\": it has not reached this client yet; wait for game.Loaded", path));
    return at && at->isA("ModuleScript") ? at : nullptr;
}

} // namespace

RobloxEngine::RobloxEngine(Runtime& runtime, const Catalogue& (*classes)())
    : runtime(runtime)
    , classes(classes)
{
}

RobloxEngine& RobloxEngine::of(lua_State* L)
{
    return static_cast<RobloxEngine&>(*Runtime::of(L).engine);
}

World& RobloxEngine::worldOf(Realm& realm)
{
    if (realm.world)
        return *realm.world;
    return readOnlyWorld ? *readOnlyWorld : readOnlyWorld.emplace(runtime.ownRealm, classes());
}

void setTreeGlobals(lua_State* L, World& world)
{
    for (const char* name : {"game", "Game"})
    {
        world.game().push(L);
        lua_rawsetfield(L, -2, name);
    }
    for (const char* name : {"workspace", "Workspace"})
    {
        world.service("Workspace").push(L);
        lua_rawsetfield(L, -2, name);
    }
}

void RobloxEngine::openGlobals(lua_State* L)
{
    openRobloxGlobals(L);
    lua_pushvalue(L, LUA_GLOBALSINDEX);
    setTreeGlobals(L, worldOf(runtime.ownRealm));
    lua_pop(L, 1);
}

void RobloxEngine::openSimulatedGlobals(lua_State* L)
{
    if (runtime.settings.globals != Globals::Roblox)
        openRobloxGlobals(L);
    openEngineGlobals(L);
}

void RobloxEngine::pushScript(lua_State* L, Realm& realm, const Module& module)
{
    World& world = worldOf(realm);
    const PlaceNode* node = module.embedded ? nullptr : world.place().instanceOf(module.path);
    Instance* script = node ? world.instanceOf(*node) : nullptr;
    if (node && !script && world.observer)
        raise(L, format("cannot require {}: a client cannot see it", node->fullName()));
    pushInstance(L, script);
}

std::optional<std::string> RobloxEngine::fullNameAt(lua_State* L, int index) const
{
    const Instance* instance = toInstance(L, index);
    return instance ? std::optional(instance->fullName()) : std::nullopt;
}

const PlaceNode* RobloxEngine::nodeAt(lua_State* L, int index) const
{
    Instance* instance = toInstance(L, index);
    return instance ? instance->node() : nullptr;
}

std::optional<RequiredScript> RobloxEngine::findScript(lua_State* L)
{
    if (Instance* named = lua_type(L, 1) == LUA_TSTRING ? followPath(L) : nullptr)
    {
        named->push(L);
        lua_replace(L, 1);
    }
    Instance* instance = toInstance(L, 1);
    bool hasRobloxGlobals = runtime.settings.globals != Globals::Plain || Realm::of(L).isSimulated();
    if (lua_type(L, 1) == LUA_TNUMBER && hasRobloxGlobals)
        needEngine(L, "require of an asset id");
    if (!instance)
        return std::nullopt;

    const PlaceNode* node = instance->node();
    bool isModule = instance->type.name() == "ModuleScript";
    bool hasOwnSource = isModule && (!node || instance->hasChanged(instance->type["Source"]));
    RequiredScript script;
    if (hasOwnSource)
        script.source = &instance->stored<std::string>("Source");
    else if (node)
        script.file = runtime.machine.finder.moduleOf(*node);
    if (!script.source && !script.file)
        refuseToRequire(L, *instance);

    if (hasOwnSource || (instance->isClone() && !script.file->embedded))
    {
        script.ownSlot = &instance->state.get<ModuleSlot>();
        script.ownSlot->owner = instance;
        script.ownRealm = &instance->world.realm;
    }
    return script;
}

void RobloxEngine::pushCodeOfScript(lua_State* L)
{
    Instance& instance = Instance::check(L, 1, "BaseScript");
    const PlaceNode* node = instance.node();
    ModuleSlot unused;
    RequiredScript script{.ownSlot = &unused};
    if (node && !node->file.empty() && !instance.hasChanged(instance.type["Source"]))
        script.file = &runtime.modules.get(node->file);
    else
        script.source = &instance.stored<std::string>("Source");
    runtime.loader.pushChunk(L, script, instance.world.realm);
}

void RobloxEngine::replaceMethod(lua_State* L)
{
    Instance& instance = Instance::check(L, 1);
    const Slot* method = instance.type.find(checkText(L, 2));
    if (!instance.world.isSimulated())
        needEngine(L, format("setting {}.{}", instance.name(), checkText(L, 2)), true);
    if (!method || method->member->kind != Member::Kind::Method)
        raise(L, format("{} has no method {}", instance.type.name(), checkText(L, 2)));
    instance.setFunction(L, *method, 3);
}

Engine::Image RobloxEngine::image() const
{
    return readOnlyWorld ? readOnlyWorld->image() : Image();
}

void RobloxEngine::restore(lua_State* L, const Image& image)
{
    if (!image.empty())
        worldOf(runtime.ownRealm).restore(L, image);
}

void RobloxEngine::markRoots()
{
    if (readOnlyWorld)
        readOnlyWorld->trace();
}

} // namespace mohs
