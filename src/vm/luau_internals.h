#pragma once

#include <lua.h>

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

struct Proto;

// All that Mohs needs of Luau beyond its public API. No other file can include Luau's private headers, and
// tests/unit/luau_internals_test.cpp checks each assumption. A listener serves every VM of the process, so only the
// first one that is given counts.
namespace mohs::internals
{

// Tables.

/// Has the table's next write reported, just before it happens. Scripts cannot tell. Returns false if it was watched
/// already. A frozen table needs no watching, and stays as it is.
bool watchTable(lua_State* L, int index);
/// Returns whether it was watched.
bool unwatchTable(lua_State* L, int index);
void onWatchedWrite(void (*listener)(lua_State* L));

// Calls and threads.

/// Makes this VM's `pcall` and `xpcall` call the listener, with the error that they have caught on top of the stack.
void onCatch(lua_State* L, void (*listener)(lua_State* L));
/// As `lua_callyieldable`, but not counted among the 200 calls that may nest on the system's stack.
int callUncounted(lua_State* L, int argumentCount, int resultCount);
/// Pops a value, and replaces the C function under it with a copy that has the value as one more upvalue.
void addUpvalue(lua_State* L);
/// Null unless a C function is running whose last upvalue is a userdata of this tag.
void* lastUpvalueOfRunning(lua_State* L, int tag);
/// A thread that waits on another is known to nothing but the heap.
std::vector<lua_State*> allSuspendedThreads(lua_State* L);
/// Null for any other value. It is safe during a collection.
lua_State* threadOfWeakRef(lua_State* L, int ref);
/// Of `math.random`.
uint64_t& randomState(lua_State* L);

// The collector.

/// Starts it, with room for a small file to end before it first runs. When `isDeterministic`, it is paced by allocated
/// bytes alone, and not by the clock as well.
void startCollector(lua_State* L, bool isDeterministic);
/// Lets a small heap grow by a fixed allowance, where Luau would only let it double.
void paceCollector(lua_State* L);
/// Makes the next step do a whole cycle's work.
void hurryCollector(lua_State* L);
/// For memory that C++ keeps on the VM's behalf, or with a negative count has freed.
void countAsAllocated(lua_State* L, ptrdiff_t bytes);
void onThreadMarked(void (*listener)(lua_State* thread));
/// Starts or stops counting what the VM allocates, and returns the count so far.
size_t countAllocations(lua_State* L, bool isOn);

// Functions, which Luau calls protos.

struct FunctionInfo
{
    const char* chunkName;
    /// Null when it has none.
    const char* name;
    int line;
    /// Its number in its chunk.
    int index;
    /// Functions that were built later have higher ones.
    uint32_t id;
    bool isChunkBody;
    /// It says `--!native`, or `@native`.
    bool isNativeModule;
    bool isNativeFunction;
    bool hasMachineCode;
};

Proto* functionAt(lua_State* L, int index);
/// Null in a C function.
Proto* runningFunction(lua_State* L);
FunctionInfo describe(Proto* function);
uint32_t nextFunctionId(lua_State* L);
/// Calls `visit` for the function and all that are written inside it, outermost first. With `buildsAll` that includes
/// those which have never been needed, and so are still bytecode.
void forEachFunction(lua_State* L, Proto* function, bool buildsAll, const std::function<void(Proto*)>& visit);
/// Pushes a closure of it whose upvalues are not set. It must not be called.
void pushUncallable(lua_State* L, Proto* function);
[[nodiscard]] bool hasCodeGenerator(lua_State* L);
void freeMachineCode(lua_State* L, Proto* function);
/// Calls `take` with the line and the count of each statement that coverage counts, and sets the counts to zero.
void takeHits(Proto* function, const std::function<void(int line, int hits)>& take);

} // namespace mohs::internals
