#pragma once

#include <Luau/CodeGen.h>
#include <lua.h>

#include <unordered_map>
#include <vector>

struct Proto;

namespace mohs
{

/// Compiles to machine code the functions that a run spends its time in. Compiling everything costs far more than it
/// saves, since most test code runs once.
class HotFunctions
{
public:
    /// Notes the function that `L` is running, and compiles it when it has been met before.
    void sample(lua_State* L);

    /// Compiles the function at `index` and those inside it.
    void compile(lua_State* L, int index, unsigned flags);

    /// Frees the machine code of a VM that is about to be discarded without being closed.
    void discard(lua_State* L);

private:
    Luau::CodeGen::UniqueSharedCodeGenContext context;
    std::unordered_map<const Proto*, int> samples;
    /// Each is kept alive by a reference, so that it can be found again for `discard`.
    std::vector<Proto*> compiled;
};

} // namespace mohs
