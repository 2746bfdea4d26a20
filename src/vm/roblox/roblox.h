#pragma once

#include "project/instance.h"

#include <lua.h>

#include <functional>

// The parts of Roblox that Mohs has. Everything else in the engine is there only to say that a test needs it.
namespace mohs
{

/// The tags of our userdata.
enum UserdataTag : uint8_t
{
    InstanceTag = 1,
    SignalTag,
    ConnectionTag,
    RandomTag,
    DateTimeTag,
    RecordTag,
};

/// All but `game` and `workspace`, which `openProjectTree` adds. Once for each VM.
void openRobloxGlobals(lua_State* L);
void openProjectTree(lua_State* L);
void openInstances(lua_State* L);
void openSignals(lua_State* L);
void openRandom(lua_State* L);
void openDateTime(lua_State* L);

/// Gives the running test the verdict "needs engine", which no `pcall` undoes, and raises. A module that catches this
/// while it loads is only asking what there is, and gets a note instead.
[[noreturn]] void touchEngine(lua_State* L, std::string_view api);

/// The same userdata for the same instance, every time.
void pushInstance(lua_State* L, const Instance* instance);
void pushService(lua_State* L, std::string_view name);
/// Whether scripts can take it for a child of `game`.
bool isAlwaysPresentService(std::string_view name);
/// Null for any other value.
const Instance* toInstance(lua_State* L, int index);

/// Pushes a copy as Roblox makes one of an event's argument: tables are new, without metatables, and keyed by strings
/// unless they are arrays. `pushLeaf`, if given, copies the values that are not tables.
using PushLeaf = std::function<void(lua_State* L, int index)>;
void pushTransferCopy(lua_State* L, int index, const PushLeaf& pushLeaf = {});

void pushRandom(lua_State* L, uint64_t seed);

/// Starts the metatable of a userdata type, and leaves it on the stack for `finishType`.
void beginType(lua_State* L, const char* name);
void finishType(lua_State* L, UserdataTag tag);

} // namespace mohs
