#include "vm/roblox/roblox.h"

#include "modules/compiler.h"
#include "vm/globals.h"
#include "vm/machine.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

/// Whether the touch is under a `pcall` that a module other than the spec made while it loads.
bool isFeatureDetection(lua_State* L)
{
    Machine& machine = Machine::of(L);
    bool isCaught = false;
    lua_Debug frame;
    lua_rawcheckstack(L, 1);
    for (int level = 1; lua_getinfo(L, level, "snf", &frame); ++level)
    {
        const void* function = lua_topointer(L, -1);
        lua_pop(L, 1);
        std::string_view name = frame.name && frame.what[0] == 'C' ? frame.name : "";
        if (frame.source[0] == '@' && frame.source + 1 == machine.recorder().path())
            return false;
        if (isCaught && machine.loader.isLoading(function))
            return true;
        isCaught |= name == "pcall" || name == "xpcall";
    }
    return false;
}

int callEngine(lua_State* L)
{
    touchEngine(L, checkText(L, lua_upvalueindex(1)));
}

void pushEngineFunction(lua_State* L, std::string_view name)
{
    pushText(L, name);
    lua_pushcclosure(L, callEngine, "engine", 1);
}

/// A constructor may be put in a local unused, so only calling it is a touch.
int indexLibrary(lua_State* L)
{
    lua_getmetatable(L, 1);
    lua_rawgetfield(L, -1, "library");
    std::string_view member = luaL_tolstring(L, 2, nullptr);
    std::string name = format("{}.{}", checkText(L, -2), member);
    Extension* extension = Machine::of(L).extension.get();
    if (extension && name.starts_with("Enum.") && extension->pushEnum(L, member))
        return 1;
    bool isConstructor =
        member == "new" || member.starts_with("from") || member.starts_with("look") || member == "Angles";
    if (!isConstructor || name.starts_with("Enum."))
        touchEngine(L, name);
    pushEngineFunction(L, name);
    return 1;
}

int legacyWait(lua_State* L)
{
    // As in Roblox, it takes at least a thirtieth of a second.
    double seconds = std::max(luaL_optnumber(L, 1, 0), 1.0 / 30);
    if (lua_isyieldable(L))
        Machine::of(L).sleep(L, seconds);
    return lua_yield(L, 0);
}

int finishLegacyWait(lua_State* L, int /*status*/)
{
    lua_pushnumber(L, Machine::of(L).gameTime(L));
    return 2;
}

/// `delay(seconds, f)` and `spawn(f)`.
template<bool HasSeconds>
int legacyDelay(lua_State* L)
{
    constexpr int kFunction = HasSeconds ? 2 : 1;
    double seconds = std::max(HasSeconds ? luaL_optnumber(L, 1, 0) : 0, 1.0 / 30);
    luaL_checktype(L, kFunction, LUA_TFUNCTION);
    lua_settop(L, kFunction);
    toThread(L, kFunction);
    lua_pushnumber(L, seconds);
    lua_pushnumber(L, Machine::of(L).gameTime(L) + seconds);
    Machine::of(L).delay(L, kFunction, seconds);
    return 0;
}

void openTiming(lua_State* L)
{
    auto gameTime = [](lua_State* L) { return lua_pushnumber(L, Machine::of(L).gameTime(L)), 1; };
    auto tick = [](lua_State* L) { return lua_pushnumber(L, Machine::of(L).unixTime(L)), 1; };
    lua_pushvalue(L, LUA_GLOBALSINDEX);
    setFunctions(
        L,
        {{"time", gameTime},
         {"elapsedTime", gameTime},
         {"tick", tick},
         {"delay", legacyDelay<true>},
         {"spawn", legacyDelay<false>}}
    );
    lua_pushcclosurek(L, legacyWait, "wait", 0, finishLegacyWait);
    lua_setglobal(L, "wait");

    lua_getglobal(L, "task");
    for (std::string name : {"synchronize", "desynchronize"})
    {
        pushEngineFunction(L, "task." + name);
        lua_setfield(L, -2, name.c_str());
    }

    // These only label a profile.
    auto ignore = [](lua_State* /*L*/) { return 0; };
    lua_getglobal(L, "debug");
    setFunctions(
        L,
        {{"profilebegin", ignore},
         {"profileend", ignore},
         {"setmemorycategory", ignore},
         {"resetmemorycategory", ignore}}
    );
    lua_pop(L, 3);
}

} // namespace

void touchEngine(lua_State* L, std::string_view api)
{
    Machine& machine = Machine::of(L);
    std::string message = format("needs engine: {}", api);
    Failure failure{.kind = Failure::Kind::Engine, .message = message, .trace = traceOf(L)};
    if (isFeatureDetection(L))
        machine.recorder().noteDetection(std::move(failure), api);
    else
        machine.recorder().needEngine(Machine::ownerOf(L), std::move(failure));
    raise(L, message);
}

void beginType(lua_State* L, const char* name)
{
    lua_newtable(L);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__type");
    lua_pushliteral(L, "The metatable is locked");
    lua_setfield(L, -2, "__metatable");
}

void finishType(lua_State* L, UserdataTag tag)
{
    lua_setreadonly(L, -1, true);
    lua_setuserdatametatable(L, tag);
}

void openRobloxGlobals(lua_State* L)
{
    lua_pushcfunction(L, indexLibrary, "__index");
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
        pushEngineFunction(L, format("{}()", name));
        lua_setglobal(L, name);
    }

    // In Roblox these are plain tables, and no way to the globals.
    for (const char* name : {"_G", "shared"})
    {
        lua_newtable(L);
        lua_setglobal(L, name);
    }
    lua_getglobal(L, "pcall");
    lua_setglobal(L, "ypcall");

    openTiming(L);
    openSignals(L);
    openInstances(L);
    openRandom(L);
    openDateTime(L);
}

void openProjectTree(lua_State* L)
{
    for (const char* name : {"game", "Game"})
    {
        pushInstance(L, &Machine::of(L).modules.project.place->game());
        lua_setglobal(L, name);
    }
    for (const char* name : {"workspace", "Workspace"})
    {
        pushService(L, "Workspace");
        lua_setglobal(L, name);
    }
}

} // namespace mohs
