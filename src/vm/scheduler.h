#pragma once

#include "vm/heap.h"

#include <bit>
#include <deque>
#include <functional>

namespace mohs
{

/// What each thread carries. A new thread takes it from the thread that made it.
struct ThreadData
{
    /// The test or stage that answers for the thread's errors.
    uint32_t caseIndex = 0;
    /// A realm's id, or that of one script's run in it. Zero for the realm that the spec runs in.
    uint32_t realmId : 31 = 0;
    /// It handles a call that was meant to be wrong, so its error fails nothing.
    uint32_t isExcused : 1 = 0;

    static ThreadData of(lua_State* thread) { return std::bit_cast<ThreadData>(lua_getthreaddata(thread)); }
    void giveTo(lua_State* thread) const { lua_setthreaddata(thread, std::bit_cast<void*>(*this)); }
};

/// A thread that is kept for later, with the values to resume it with.
struct Wakeup
{
    lua_State* thread = nullptr;
    Ref threadRef;
    KeptValues arguments;

    /// Keeps the thread at `index` and the values above it, until it is woken or released.
    static Wakeup hold(lua_State* L, int index, HeapObject* owner);
    static Wakeup holdRunning(lua_State* L, HeapObject* owner);
    void release(lua_State* L) const;
};

/// False once the thread has been cancelled, its script has been stopped, or its realm has died.
bool isWaiting(lua_State* L, lua_State* thread);

/// Resumes a VM's threads: at once, or as Roblox's `task.defer` does, at the next pause.
class Scheduler
{
public:
    /// Called with a thread that died of an error, whose value is on top of its stack, and with the running thread.
    std::function<void(lua_State* thread, lua_State* running)> onError;
    /// Asked between threads, so that an endless chain of them can be stopped.
    std::function<bool()> shouldStop;

    /// Resumes `thread` with the `argumentCount` values on top of its stack.
    void resume(lua_State* running, lua_State* thread, int argumentCount) const;
    /// Raises the value on top of the thread's stack where it waits.
    void raiseIn(lua_State* running, lua_State* thread) const;
    /// Resumes it if it still waits, with `elapsed` if that is given, and releases it.
    void wake(lua_State* L, const Wakeup& wakeup, const double* elapsed) const;

    /// Takes a thread at `index`, and passes it the values above that.
    void defer(lua_State* L, int index);
    [[nodiscard]] bool hasDeferred() const { return !deferred.empty(); }
    void runDeferred(lua_State* L);
    /// Ends the deferred threads, and returns how many there were.
    size_t cancelDeferred(lua_State* L);

private:
    void settle(lua_State* running, lua_State* thread, int status) const;

    std::deque<Wakeup> deferred;
};

/// Ends the thread if it still waits, and releases it. Returns whether it did.
bool cancel(lua_State* L, const Wakeup& wakeup);

} // namespace mohs
