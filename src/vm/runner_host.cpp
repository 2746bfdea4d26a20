#include "vm/globals.h"

#include "modules/syntax.h"
#include "platform/system.h"
#include "vm/machine.h"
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
    Machine::setOwner(thread, machine.recorder().currentCase());
    lua_insert(L, 2);
    lua_xmove(L, thread, count);

    std::optional<Failure> failure = machine.guard.await(L, thread, count - 1);
    if (failure && wasInterrupted())
        raise(L, failure->message);
    if (failure)
    {
        failure->origin = optionalText(L, 1).value_or("");
        machine.recorder().fail(std::move(*failure));
    }
    lua_pushboolean(L, !failure);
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
    if (machine.guard.isStopping())
        return 0;

    // Noting a line at every `expect` would slow them all, so the source is searched when one proves unfinished.
    Failure failure = readFailure(L, 1);
    const TestResult* test = machine.recorder().openCase();
    if (lua_rawgetfield(L, 1, "isUnfinishedExpect") != LUA_TNIL && test)
    {
        const std::string& file = machine.recorder().path();
        std::string source = readTextFile(machine.modules.project.absolute(file)).value_or("");
        failure.location = {file, findUnfinishedExpect(source, test->line).value_or(test->line)};
    }
    machine.recorder().fail(std::move(failure));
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
         {"inherit", inherit},
         {"snapshot", snapshot},
         {"skip", skip},
         {"focus", focus},
         {"refuse", refuse}}
    );
}

} // namespace mohs
