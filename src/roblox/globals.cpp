#include "roblox/globals.h"

#include "modules/compiler.h"
#include "roblox/engine.h"
#include "roblox/enums.h"
#include "roblox/needs_engine.h"
#include "roblox/signal.h"
#include "roblox/types/data_types.h"
#include "vm/runtime.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

/// The upvalues are its name, and whether the simulator has it.
int callEngine(lua_State* L)
{
    needEngine(L, checkText(L, lua_upvalueindex(1)), lua_toboolean(L, lua_upvalueindex(2)) != 0);
}

/// A constructor may be put in a local unused, so only calling it needs the engine.
int indexMissingLibrary(lua_State* L)
{
    lua_getmetatable(L, 1);
    lua_rawgetfield(L, -1, "library");
    std::string_view library = checkText(L, -1);
    std::string_view member = luaL_tolstring(L, 2, nullptr);
    if (const Enum* type = library == "Enum" && Runtime::of(L).extensionIfAny() ? findEnum(member) : nullptr)
    {
        pushEnum(L, *type);
        return 1;
    }

    std::string name = format("{}.{}", library, member);
    bool isConstructor =
        member == "new" || member.starts_with("from") || member.starts_with("look") || member == "Angles";
    if (!isConstructor || library == "Enum")
        needEngine(L, name, true);
    pushEngineFunction(L, name.c_str(), true);
    return 1;
}

void openMissingLibraries(lua_State* L)
{
    lua_pushcfunction(L, indexMissingLibrary, "__index");
    for (const char* name : kEngineLibraries)
    {
        lua_newtable(L);
        lua_createtable(L, 0, 2);
        lua_pushvalue(L, -3);
        lua_setfield(L, -2, "__index");
        lua_pushstring(L, name);
        lua_setfield(L, -2, "library");
        lua_setmetatable(L, -2);
        lua_setglobal(L, name);
    }
    lua_pop(L, 1);
    for (const char* name : {"settings", "stats", "UserSettings", "version", "printidentity"})
    {
        pushEngineFunction(L, format("{}()", name).c_str());
        lua_setglobal(L, name);
    }

    lua_getglobal(L, "task");
    for (const char* name : {"synchronize", "desynchronize"})
    {
        pushEngineFunction(L, format("task.{}", name).c_str());
        lua_setfield(L, -2, name);
    }
    lua_pop(L, 1);
}

/// These only label a profile.
void openProfileLabels(lua_State* L)
{
    lua_getglobal(L, "debug");
    for (const char* name : {"profilebegin", "profileend", "setmemorycategory", "resetmemorycategory"})
        setFunctions(L, {{name, [](lua_State* /*L*/) { return 0; }}});
    lua_pop(L, 1);
}

/// The world that `Instance.new` makes its instance in.
World& worldToMakeIn(lua_State* L, const Instance* parent)
{
    if (parent)
        return parent->world;
    // The test's own threads in a universe have none.
    World* own = Realm::of(L).world;
    return own ? *own : RobloxEngine::of(L).worldOf(Runtime::of(L).home());
}

bool isMadeByScripts(const Class& type)
{
    // Only the engine makes players, though its tables do not say so.
    return type.info.isCreatable && type.name() != "Player";
}

int newInstance(lua_State* L)
{
    std::string_view className = checkText(L, 1);
    Instance* parent = lua_isnoneornil(L, 2) ? nullptr : &Instance::check(L, 2);
    World& world = worldToMakeIn(L, parent);
    const Class* type = world.classes.find(className);
    if (!world.isSimulated())
    {
        Reach least = Runtime::of(L).extensionIfAny() ? Reach::BesideSimulator : Reach::Everywhere;
        if (!type || type->madeIn < least || parent)
            needEngine(L, format("Instance.new(\"{}\")", className), true);
    }
    if (!type || !isMadeByScripts(*type))
        raise(L, format("Unable to create an Instance of type \"{}\"", className));

    Instance& made = world.make(*type, std::string(type->firstName));
    made.push(L);
    made.setParent(L, parent);
    return 1;
}

int fromExisting(lua_State* L)
{
    Instance& source = Instance::check(L, 1);
    if (source.hasUnknownClass() || !source.world.isSimulated())
        needEngine(L, "Instance.fromExisting");
    if (!isMadeByScripts(source.type))
        raise(L, format("Unable to create an Instance of type \"{}\"", source.type.name()));
    return give(L, &source.cloneAlone());
}

} // namespace

void pushEngineFunction(lua_State* L, const char* name, bool isSimulated)
{
    lua_pushstring(L, name);
    lua_pushboolean(L, isSimulated);
    lua_pushcclosure(L, callEngine, "engine", 2);
}

void openRobloxGlobals(lua_State* L)
{
    openMissingLibraries(L);
    openProfileLabels(L);
    openLegacyTiming(L);
    openSignalTypes(L);
    openInstanceType(L);
    openRandom(L);
    openDateTime(L);

    // In Roblox these are plain tables, and no way to the globals.
    for (const char* name : {"_G", "shared"})
    {
        lua_newtable(L);
        lua_setglobal(L, name);
    }
    lua_getglobal(L, "pcall");
    lua_setglobal(L, "ypcall");

    lua_getglobal(L, "Instance");
    lua_pushcfunction(L, newInstance, "new");
    lua_rawsetfield(L, -2, "new");
    lua_pop(L, 1);
}

void openEngineGlobals(lua_State* L)
{
    openEnumTypes(L);
    pushEnums(L);
    lua_setglobal(L, "Enum");
    openDataTypes(L);

    lua_newtable(L);
    setFunctions(L, {{"new", newInstance}, {"fromExisting", fromExisting}});
    lua_setglobal(L, "Instance");
}

} // namespace mohs
