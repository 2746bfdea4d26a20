#pragma once

#include "modules/module_cache.h"
#include "vm/chunk_names.h"
#include "vm/engine.h"

namespace mohs
{

/// `require` for one VM. Each realm has the user's modules to itself, and the framework is one for all.
class Loader
{
public:
    /// Adds `require` and `loadstring` to the globals.
    static void install(lua_State* L);

    /// Pushes a function that runs `module` afresh, or raises why it cannot.
    void pushChunk(lua_State* L, Module& module, Realm& realm);
    /// The script is at index 1 if it has a slot of its own.
    void pushChunk(lua_State* L, const RequiredScript& script, Realm& realm);

    /// Runs a module of the framework, unless it has run, and pushes its value.
    static void pushFramework(lua_State* L, std::string_view path);

    /// Pushes `require` without its mocks. It also takes a module's light userdata.
    static void pushRequireActual(lua_State* L);
    /// Makes `require` of the module named at index 1 return what the function at index 2 does. Nil undoes it.
    /// Pushes the module's light userdata.
    void mock(lua_State* L);
    /// Pushes the realm's loaded modules as a table, and loads those of the table at index 1, if any, in their place.
    static void swapModules(lua_State* L, Realm& realm);
    /// Makes every module load afresh.
    void forgetModules(lua_State* L, Realm& realm);

    /// Whether the call at this level of the thread is the body of a module that is loading.
    static bool isModuleBody(lua_State* thread, int level);

    /// Changes with the bytecode of the user's modules that have been loaded.
    [[nodiscard]] uint64_t codeHash() const;

    ChunkNames chunkNames;

private:
    template<bool HonoursMocks>
    static int require(lua_State* L);
    static int continueRequire(lua_State* L, int status);

    /// The module named at index 1. `isForUser` says that the framework asks on its caller's behalf.
    RequiredScript requested(lua_State* L, bool isForUser) const;
    Module& resolveFromCaller(lua_State* L, std::string_view request, bool isForUser) const;
    ModuleSlot& slotOf(const RequiredScript& script, Realm& realm);
    int load(lua_State* L, const RequiredScript& script, Realm& realm);
    std::string_view bytecodeOf(lua_State* L, const RequiredScript& script, const std::string& name);
    std::string chainFrom(lua_State* L, const ModuleSlot& slot) const;

    /// In the order of `embeddedModules`.
    std::vector<ModuleSlot> frameworkSlots = std::vector<ModuleSlot>(embeddedModules().size());
    std::unordered_map<const Module*, Ref> mocks;
    /// Functions are built from their bytecode when first called, so it must outlive the VM's present state.
    std::vector<std::shared_ptr<const Result<Compiled>>> bytecodeInUse;
    /// How many modules are running inside one another.
    int depth = 0;
};

} // namespace mohs
