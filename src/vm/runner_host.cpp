#include "vm/globals.h"

#include "platform/system.h"
#include "vm/machine.h"
#include "vm/roblox/roblox.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

Recorder& recorder(lua_State* L)
{
    return Machine::of(L).recorder();
}

int load(lua_State* L)
{
    Machine& machine = Machine::of(L);
    machine.loader.pushChunk(L, machine.modules.inProject(checkText(L, 1)));
    return 1;
}

int await(lua_State* L)
{
    Machine& machine = Machine::of(L);
    int count = lua_gettop(L) - 1;
    lua_State* thread = lua_newthread(L);
    ThreadData{static_cast<uint32_t>(machine.recorder().currentCase())}.giveTo(thread);
    lua_insert(L, 2);
    lua_xmove(L, thread, count);

    std::optional<Guard::Ending> ending = machine.guard.await(L, thread, count - 1);
    if (ending)
    {
        auto& [cause, failure] = *ending;
        if (wasInterrupted() || machine.needsSteadyPace)
            raise(L, failure.message);
        if (machine.fakeTimersRef != LUA_NOREF && cause == Guard::Stop::NeverWakes)
            failure.message += "; fake timers are on, and only advancing them moves time";
        if (machine.extension)
            failure.message += cause == Guard::Stop::Memory ? machine.extension->describeMemory()
                                                            : machine.extension->describeWaits(L);
        failure.origin = optionalText(L, 1).value_or("");
        machine.recorder().fail(std::move(failure));
    }
    lua_pushboolean(L, !ending);
    return 1;
}

int budget(lua_State* L)
{
    Machine::of(L).guard.setBudget(luaL_checknumber(L, 1));
    return 0;
}

int enter(lua_State* L)
{
    recorder(L).enterScope(checkText(L, 1));
    return 0;
}

int leave(lua_State* L)
{
    recorder(L).leaveScope();
    return 0;
}

int start(lua_State* L)
{
    recorder(L).start(checkText(L, 1), luaL_checkinteger(L, 2), lua_toboolean(L, 3));
    Machine::of(L).caseStartedAt = monotonicSeconds();
    return 0;
}

int finish(lua_State* L)
{
    lua_pushboolean(L, recorder(L).finish((monotonicSeconds() - Machine::of(L).caseStartedAt) * 1000));
    return 1;
}

int failCase(lua_State* L)
{
    Machine& machine = Machine::of(L);
    if (!machine.guard.isStopping())
    {
        Failure failure = readFailure(L, 1);
        failure.isUnfinishedExpect = lua_rawgetfield(L, 1, "isUnfinishedExpect") != LUA_TNIL;
        machine.recorder().fail(machine.withCarriedTrace(std::move(failure)));
    }
    return 0;
}

int failCaught(lua_State* L)
{
    recorder(L).failCaught(static_cast<size_t>(luaL_checkinteger(L, 2)), readFailure(L, 1));
    return 0;
}

int owner(lua_State* L)
{
    lua_pushinteger(L, static_cast<int>(Machine::ownerOf(L)));
    return 1;
}

int watchCatches(lua_State* L)
{
    int& ref = Machine::of(L).catchListenerRef;
    lua_unref(L, ref);
    ref = lua_isfunction(L, 1) ? lua_ref(L, 1) : LUA_NOREF;
    return 0;
}

int expectFailure(lua_State* L)
{
    recorder(L).expectFailure();
    return 0;
}

int inherit(lua_State* L)
{
    recorder(L).inheritFailure();
    return 0;
}

int snapshot(lua_State* L)
{
    recorder(L).snapshot(checkText(L, 1), checkText(L, 2), luaL_checkinteger(L, 3));
    return 0;
}

int timing(lua_State* L)
{
    std::optional<double> bytes = lua_isnumber(L, 3) ? std::optional(lua_tonumber(L, 3)) : std::nullopt;
    recorder(L).timing(luaL_checkinteger(L, 1), checkText(L, 2), bytes);
    return 0;
}

int countBytes(lua_State* L)
{
    lua_pushnumber(L, static_cast<double>(Machine::of(L).countBytes(lua_toboolean(L, 1))));
    return 1;
}

int skip(lua_State* L)
{
    recorder(L).skip(optionalText(L, 1), lua_toboolean(L, 2));
    return 0;
}

int focus(lua_State* L)
{
    recorder(L).focus(luaL_checkinteger(L, 1));
    return 0;
}

int refuse(lua_State* L)
{
    recorder(L).refuse(std::string(checkText(L, 1)));
    return 0;
}

Module& moduleAt(lua_State* L)
{
    return Machine::of(L).modules.inProject(checkText(L, 1));
}

int handleOf(lua_State* L)
{
    lua_pushlightuserdata(L, &moduleAt(L));
    return 1;
}

int scriptOf(lua_State* L)
{
    Place* place = Machine::of(L).modules.project.place.get();
    pushInstance(
        L,
        place && Machine::of(L).modules.project.globals == Globals::Roblox ? place->instanceOf(moduleAt(L).path)
                                                                           : nullptr
    );
    return 1;
}

int inject(lua_State* L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    Machine::of(L).environments.inject(L, 1, 2);
    return 0;
}

int globals(lua_State* L)
{
    Machine::of(L).environments.pushShared(L);
    return 1;
}

int useTimers(lua_State* L)
{
    int& ref = Machine::of(L).fakeTimersRef;
    lua_unref(L, ref);
    ref = lua_istable(L, 1) ? lua_ref(L, 1) : LUA_NOREF;
    return 0;
}

int fireFrame(lua_State* L)
{
    World& world = Machine::of(L).world;
    lua_pushboolean(L, world.hasFrameListeners());
    if (lua_isnumber(L, 1) && lua_gettop(L) > 1)
        for (bool isHeartbeat : {false, true})
            world.fireFrame(L, lua_tonumber(L, 1), isHeartbeat);
    return 1;
}

Json toJson(lua_State* L, int index, int depth)
{
    if (const Instance* instance = toInstance(L, index))
    {
        Strings names = instance->names();
        return Json::Object{{"instance", Json::Array(names.begin(), names.end())}, {"file", instance->file}};
    }
    if (lua_type(L, index) == LUA_TSTRING)
        return std::string(checkText(L, index));
    if (lua_type(L, index) == LUA_TNUMBER)
        return lua_tonumber(L, index);
    if (!lua_istable(L, index) || depth == 0)
        return lua_toboolean(L, index) != 0;

    Json::Array items;
    Json::Object members;
    lua_rawcheckstack(L, 2);
    for (int at = 0; (at = lua_rawiter(L, index, at)) >= 0; lua_pop(L, 2))
    {
        if (lua_type(L, -2) == LUA_TSTRING)
            members.emplace_back(checkText(L, -2), toJson(L, lua_gettop(L), depth - 1));
        else
            items.push_back(toJson(L, lua_gettop(L), depth - 1));
    }
    return members.empty() ? Json(std::move(items)) : Json(std::move(members));
}

int give(lua_State* L)
{
    Machine::of(L).evaluated = toJson(L, 1, 3);
    return 0;
}

int simulator(lua_State* L)
{
    Machine& machine = Machine::of(L);
    if (machine.settings.pace == Pace::Fastest)
    {
        machine.needsSteadyPace = true;
        machine.guard.abandon();
        raise(L, "the file starts again");
    }
    if (!machine.settings.makeExtension)
        raise(L, "@mohs/sim can be used only by a spec or a benchmark");
    if (!machine.extension)
        machine.extension = machine.settings.makeExtension(machine);
    machine.extension->pushLibrary(L);
    return 1;
}

} // namespace

void pushRunnerHost(lua_State* L)
{
    lua_newtable(L);
    setFunctions(
        L,
        {{"load", load},
         {"await", await},
         {"budget", budget},
         {"enter", enter},
         {"leave", leave},
         {"start", start},
         {"finish", finish},
         {"fail", failCase},
         {"failCaught", failCaught},
         {"owner", owner},
         {"watchCatches", watchCatches},
         {"expectFailure", expectFailure},
         {"inherit", inherit},
         {"snapshot", snapshot},
         {"timing", timing},
         {"countBytes", countBytes},
         {"clock", [](lua_State* L) { return lua_pushnumber(L, monotonicSeconds()), 1; }},
         {"skip", skip},
         {"focus", focus},
         {"refuse", refuse},
         {"handleOf", handleOf},
         {"scriptOf", scriptOf},
         {"inject", inject},
         {"globals", globals},
         {"useTimers", useTimers},
         {"fireFrame", fireFrame},
         {"give", give},
         {"simulator", simulator},
         {"flushDeferred", [](lua_State* L) { return Machine::of(L).scheduler.runDeferred(L), 0; }},
         {"mockModule", [](lua_State* L) { return Machine::of(L).loader.mock(L), 1; }},
         {"swapModules", [](lua_State* L) { return Machine::of(L).loader.swapModules(L), 1; }}}
    );
    Loader::pushRequireActual(L);
    lua_setfield(L, -2, "requireActual");
    lua_getglobal(L, "task");
    lua_getfield(L, -1, "spawn");
    lua_setfield(L, -3, "spawn");
    lua_pop(L, 1);
}

} // namespace mohs
