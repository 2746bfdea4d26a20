#include "vm/thread_errors.h"

#include "vm/runtime.h"
#include "vm/stack.h"

namespace mohs
{

std::optional<Failure> describeThreadError(lua_State* thread, lua_State* running)
{
    std::optional<Failure> failure =
        Failure{.message = optionalText(thread, -1).value_or("an unreadable error"), .trace = traceOf(thread)};
    int top = lua_gettop(running);
    int error = lua_gettop(thread);
    lua_rawcheckstack(running, 4);
    Loader::pushFramework(running, "@mohs/failure");
    lua_getfield(running, -1, "describe");
    lua_xpush(thread, running, error);
    pushText(running, failure->trace);
    if (lua_pcall(running, 2, 1, 0) == LUA_OK)
        failure = lua_isnil(running, -1) ? std::nullopt : std::optional(readFailure(running, -1));
    lua_settop(running, top);
    return failure;
}

void reportThreadError(lua_State* thread, lua_State* running)
{
    Runtime& runtime = Runtime::of(running);
    if (runtime.guard.isStopping())
        return;
    if (std::optional<Failure> failure = describeThreadError(thread, running))
        runtime.recorder().failOnThread(
            ThreadData::of(thread).caseIndex, withCarriedTrace(running, std::move(*failure))
        );
}

void carryTrace(lua_State* thread, std::string trace)
{
    // An error that passes through several threads was raised on the first.
    Failure& carried = Runtime::of(thread).file().carriedError;
    std::optional<std::string> message = optionalText(thread, -1);
    if (message && (*message != carried.message || carried.trace.empty()))
        carried = {.message = std::move(*message), .trace = std::move(trace)};
}

Failure withCarriedTrace(lua_State* L, Failure failure)
{
    if (Failure first = std::exchange(Runtime::of(L).file().carriedError, {}); first.message == failure.message)
        failure.trace.insert(0, first.trace);
    return failure;
}

} // namespace mohs
