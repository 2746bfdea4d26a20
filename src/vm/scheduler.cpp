#include "vm/scheduler.h"

#include "vm/runtime.h"

namespace mohs
{

namespace
{

/// The spec's own threads go on, even when it has stopped the server that it runs on.
bool isStopped(lua_State* thread)
{
    uint32_t id = ThreadData::of(thread).realmId;
    return id != 0 && (Realm::ofThread(thread).isDead || Runtime::of(thread).hasStopped(id));
}

} // namespace

Wakeup Wakeup::hold(lua_State* L, int index, HeapObject* owner)
{
    return {lua_tothread(L, index), Ref(L, index, owner), KeptValues::from(L, index + 1, owner)};
}

Wakeup Wakeup::holdRunning(lua_State* L, HeapObject* owner)
{
    lua_pushthread(L);
    Wakeup wakeup = hold(L, lua_gettop(L), owner);
    lua_pop(L, 1);
    return wakeup;
}

void Wakeup::release(lua_State* L) const
{
    Ref(threadRef).release(L);
    arguments.release(L);
}

bool isWaiting(lua_State* L, lua_State* thread)
{
    return lua_costatus(L, thread) == LUA_COSUS && !isStopped(thread);
}

bool cancel(lua_State* L, const Wakeup& wakeup)
{
    bool wasWaiting = isWaiting(L, wakeup.thread);
    if (wasWaiting)
        lua_resetthread(wakeup.thread);
    wakeup.release(L);
    return wasWaiting;
}

void Scheduler::resume(lua_State* running, lua_State* thread, int argumentCount) const
{
    if (!isStopped(thread))
        settle(running, thread, lua_resume(thread, running, argumentCount));
}

void Scheduler::raiseIn(lua_State* running, lua_State* thread) const
{
    settle(running, thread, lua_resumeerror(thread, running));
}

void Scheduler::settle(lua_State* running, lua_State* thread, int status) const
{
    if (status == LUA_OK || status == LUA_YIELD)
        lua_settop(thread, 0);
    else
        onError(thread, running);
}

void Scheduler::wake(lua_State* L, const Wakeup& wakeup, const double* elapsed) const
{
    if (isWaiting(L, wakeup.thread))
    {
        wakeup.arguments.push(L);
        lua_rawcheckstack(wakeup.thread, wakeup.arguments.count + 1);
        lua_xmove(L, wakeup.thread, wakeup.arguments.count);
        if (elapsed)
            lua_pushnumber(wakeup.thread, *elapsed);
        resume(L, wakeup.thread, elapsed ? 1 : wakeup.arguments.count);
    }
    wakeup.release(L);
}

void Scheduler::defer(lua_State* L, int index)
{
    deferred.push_back(Wakeup::hold(L, index, nullptr));
}

void Scheduler::runDeferred(lua_State* L)
{
    while (!deferred.empty() && !shouldStop())
    {
        Wakeup wakeup = deferred.front();
        deferred.pop_front();
        wake(L, wakeup, nullptr);
    }
}

size_t Scheduler::cancelDeferred(lua_State* L)
{
    size_t count = 0;
    for (; !deferred.empty(); deferred.pop_front())
        count += cancel(L, deferred.front()) ? 1 : 0;
    return count;
}

} // namespace mohs
