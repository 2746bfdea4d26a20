// Compiled into the files of Luau that patches.cmake changes, and into src/vm/luau_internals.cpp.
#pragma once

#include "ldebug.h"
#include "lstate.h"

namespace mohs::hooks
{

/// A value of a table's `readonly` field that Luau does not use. Any value but zero sends a write down the slow path.
constexpr uint8_t kWatched = 4;

inline void (*onWatchedWrite)(lua_State* L) = nullptr;

inline void (*onThreadMarked)(lua_State* thread) = nullptr;

inline void markThreadData(lua_State* thread)
{
    if (thread->userdata)
        onThreadMarked(thread);
}

/// Stands where Luau would refuse the write.
inline void beforeGuardedWrite(lua_State* L, LuaTable* table)
{
    if (table->readonly != kWatched)
        luaG_readonlyerror(L);
    table->readonly = 0;
    onWatchedWrite(L);
}

/// Lets a deadline end a loop inside a library function. Always true, so that it fits in the loop's condition.
inline bool safepoint(lua_State* L)
{
    if (auto interrupt = __atomic_load_n(&L->global->cb.interrupt, __ATOMIC_RELAXED))
    {
        // The interrupt may raise, and must not yield.
        ++L->nCcalls;
        interrupt(L, -1);
        --L->nCcalls;
    }
    return true;
}

} // namespace mohs::hooks
