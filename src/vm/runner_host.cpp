#include "vm/globals.h"

#include "platform/system.h"
#include "results/runner_events.h"
#include "vm/luau_internals.h"
#include "vm/runtime.h"
#include "vm/stack.h"
#include "vm/task_library.h"
#include "vm/thread_errors.h"

namespace mohs
{

namespace
{

constexpr const char* kRegistryKey = "mohs.host";

Recorder& recorder(lua_State* L)
{
    return Runtime::of(L).recorder();
}

Module& moduleAt(lua_State* L)
{
    return Runtime::of(L).modules.inProject(checkText(L, 1));
}

int load(lua_State* L)
{
    Runtime& runtime = Runtime::of(L);
    runtime.loader.pushChunk(L, moduleAt(L), runtime.home());
    return 1;
}

int await(lua_State* L)
{
    Runtime& runtime = Runtime::of(L);
    int count = lua_gettop(L) - 1;
    lua_State* thread = lua_newthread(L);
    ThreadData{static_cast<uint32_t>(runtime.recorder().currentCase())}.giveTo(thread);
    lua_insert(L, 2);
    lua_xmove(L, thread, count);

    std::optional<Guard::Ending> ending = runtime.guard.await(L, thread, count - 1);
    if (!ending)
        return give(L, true);

    auto& [cause, failure] = *ending;
    if (wasInterrupted() || runtime.file().isGivenUp)
        raise(L, failure.message);
    if (runtime.file().fakeTimers.areOn() && cause == Guard::Stop::NeverWakes)
        failure.message += "; fake timers are on, and only advancing them moves time";
    if (Extension* extension = runtime.extensionIfAny(); extension && cause != Guard::Stop::Memory)
        failure.message += extension->describeWaits(L);
    failure.origin = optionalText(L, 1).value_or("");
    runtime.recorder().fail(std::move(failure));
    return give(L, false);
}

int budget(lua_State* L)
{
    Runtime::of(L).guard.setBudget(luaL_checknumber(L, 1));
    return 0;
}

/// The arguments of the running function.
class StackFields final : public EventFields
{
public:
    explicit StackFields(lua_State* L)
        : L(L)
    {
    }

    [[nodiscard]] bool has(int position) const override { return lua_toboolean(L, position) != 0; }
    [[nodiscard]] std::string_view text(int position) const override { return checkText(L, position); }
    [[nodiscard]] double number(int position) const override { return luaL_checknumber(L, position); }

private:
    lua_State* L;
};

/// The event is the upvalue.
int record(lua_State* L)
{
    static_cast<const RunnerEvent*>(lua_tolightuserdata(L, lua_upvalueindex(1)))->record(recorder(L), StackFields(L));
    return 0;
}

int start(lua_State* L)
{
    record(L);
    Runtime::of(L).file().caseStartedAt = monotonicSeconds();
    Runtime::of(L).clock.startTest();
    return 0;
}

int finish(lua_State* L)
{
    lua_pushboolean(L, recorder(L).finish((monotonicSeconds() - Runtime::of(L).file().caseStartedAt) * 1000));
    return 1;
}

int failCase(lua_State* L)
{
    if (!Runtime::of(L).guard.isStopping())
    {
        Failure failure = readFailure(L, 1);
        failure.isUnfinishedExpect = lua_rawgetfield(L, 1, "isUnfinishedExpect") != LUA_TNIL;
        recorder(L).fail(withCarriedTrace(L, std::move(failure)));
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
    lua_pushinteger(L, static_cast<int>(ThreadData::of(L).caseIndex));
    return 1;
}

int watchCatches(lua_State* L)
{
    Ref& listener = Runtime::of(L).file().catchListener;
    listener.release(L);
    if (lua_isfunction(L, 1))
        listener = Ref(L, 1, nullptr);
    return 0;
}

int countBytes(lua_State* L)
{
    lua_pushnumber(L, static_cast<double>(internals::countAllocations(L, lua_toboolean(L, 1))));
    return 1;
}

int handleOf(lua_State* L)
{
    lua_pushlightuserdata(L, &moduleAt(L));
    return 1;
}

int scriptOf(lua_State* L)
{
    Runtime& runtime = Runtime::of(L);
    if (runtime.settings.globals == Globals::Plain)
        return giveNil(L);
    runtime.engine->pushScript(L, runtime.home(), moduleAt(L));
    return 1;
}

int fileOf(lua_State* L)
{
    return give(L, Runtime::of(L).loader.chunkNames.fileOf(checkText(L, 1)));
}

/// The line of the spec that a frame is at, if it is in the spec.
int lineOf(lua_State* L)
{
    bool isSpec = Runtime::of(L).loader.chunkNames.fileOf(checkText(L, 1)) == recorder(L).path();
    return isSpec ? give(L, luaL_checknumber(L, 2)) : giveNil(L);
}

int inject(lua_State* L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    Runtime::of(L).environments.inject(L, 1, 2);
    return 0;
}

int globals(lua_State* L)
{
    Runtime::of(L).home().pushScope(L);
    lua_rawgetfield(L, -1, "__index");
    return 1;
}

int replaceMethod(lua_State* L)
{
    Runtime::of(L).engine->replaceMethod(L);
    return 0;
}

int mockModule(lua_State* L)
{
    Runtime::of(L).loader.mock(L);
    return 1;
}

int swapModules(lua_State* L)
{
    Loader::swapModules(L, Runtime::of(L).home());
    return 1;
}

int flushDeferred(lua_State* L)
{
    Runtime::of(L).scheduler.runDeferred(L);
    return 0;
}

int hasWaitingThreads(lua_State* L)
{
    Runtime& runtime = Runtime::of(L);
    return give(L, runtime.scheduler.hasDeferred() || runtime.clock.home().hasWaitingWork(L));
}

int useTimers(lua_State* L)
{
    Runtime& runtime = Runtime::of(L);
    runtime.file().fakeTimers.use(L, 1);
    runtime.clock.home().holdsFrames = runtime.file().fakeTimers.areOn();
    runtime.clock.home().wantFrames();
    return 0;
}

int fireFrame(lua_State* L)
{
    FrameListeners* listeners = Runtime::of(L).clock.home().frameListeners.get();
    bool hasListeners = listeners && !listeners->isEmpty();
    if (hasListeners && lua_isnumber(L, 1))
        for (bool isHeartbeat : {false, true})
            listeners->fire(L, lua_tonumber(L, 1), isHeartbeat);
    return give(L, hasListeners);
}

Json toJson(lua_State* L, int index, int depth)
{
    if (const PlaceNode* node = Runtime::of(L).engine->nodeAt(L, index))
    {
        Strings names = node->names();
        return Json::Object{{"instance", Json::Array(names.begin(), names.end())}, {"file", node->file}};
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

int takeValue(lua_State* L)
{
    Runtime::of(L).file().value = toJson(L, 1, 3);
    return 0;
}

int simulator(lua_State* L)
{
    Runtime& runtime = Runtime::of(L);
    if (runtime.settings.determinism == Determinism::WhenSimulating)
    {
        runtime.file().isGivenUp = true;
        runtime.guard.abandon();
        raise(L, "the file starts again");
    }
    runtime.extension(L).pushLibrary(L);
    return 1;
}

} // namespace

void installRunnerHost(lua_State* L)
{
    lua_newtable(L);
    setFunctions(
        L,
        {{"load", load},
         {"await", await},
         {"budget", budget},
         {"finish", finish},
         {"fail", failCase},
         {"failCaught", failCaught},
         {"owner", owner},
         {"watchCatches", watchCatches},
         {"countBytes", countBytes},
         {"clock", [](lua_State* L) { return give(L, monotonicSeconds()); }},
         {"handleOf", handleOf},
         {"scriptOf", scriptOf},
         {"inject", inject},
         {"globals", globals},
         {"useTimers", useTimers},
         {"fireFrame", fireFrame},
         {"give", takeValue},
         {"simulator", simulator},
         {"replaceMethod", replaceMethod},
         {"flushDeferred", flushDeferred},
         {"hasWaitingThreads", hasWaitingThreads},
         {"watchThreads", watchThreads},
         {"mockModule", mockModule},
         {"swapModules", swapModules}}
    );
    for (const RunnerEvent& event : runnerEvents())
    {
        lua_pushlightuserdata(L, const_cast<RunnerEvent*>(&event));
        lua_pushcclosure(L, &event == findRunnerEvent("start") ? start : record, event.name, 1);
        lua_setfield(L, -2, event.name);
    }
    lua_pushboolean(L, 1);
    lua_setfield(L, -2, "seesEveryWait");
    Loader::pushRequireActual(L);
    lua_setfield(L, -2, "requireActual");
    lua_getglobal(L, "task");
    lua_getfield(L, -1, "spawn");
    lua_setfield(L, -3, "spawn");
    lua_pop(L, 1);
    // On a server or a client, a chunk may be named by its script.
    const MachineSettings& settings = Runtime::of(L).settings;
    if (settings.globals == Globals::Simulated)
    {
        setFunctions(L, {{"lineOf", lineOf}});
        lua_pushboolean(L, 1);
        lua_setfield(L, -2, "isSimulated");
    }
    if (settings.globals != Globals::Plain)
        setFunctions(L, {{"fileOf", fileOf}});
    lua_setfield(L, LUA_REGISTRYINDEX, kRegistryKey);
}

void pushRunnerHost(lua_State* L)
{
    lua_getfield(L, LUA_REGISTRYINDEX, kRegistryKey);
}

} // namespace mohs
