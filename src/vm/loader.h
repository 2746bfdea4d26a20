#pragma once

#include "modules/module_cache.h"

#include <lua.h>

namespace mohs
{

/// `require` for one VM: which modules it has loaded, and the environments that they run in.
///
/// Luau caches library functions in a "safe" environment, which is much faster, and wrong once a test replaces one.
/// So the user's globals stay safe until a module is loaded that might do so. The framework has a frozen copy of its
/// own, which no test can disturb.
class Loader
{
public:
    explicit Loader(ModuleCache& cache);

    /// Adds `require` and `loadstring` to the globals, and takes the framework's copy of them.
    void install(lua_State* L);

    /// Pushes a function that runs `module` afresh, or raises why it cannot.
    void pushChunk(lua_State* L, Module& module);

    /// Runs a module of the framework, unless it has run, and pushes its value.
    void pushFramework(lua_State* L, std::string_view path);

    /// What is loaded now outlives `restore`, like the VM's memory that is saved with it.
    void save() { savedCount = listed.size(); }
    void restore();
    /// Makes every module load afresh.
    void forgetModules(lua_State* L);

    /// Whether the framework's functions are built as they load, or each when it is first called.
    bool buildsFrameworkEagerly = false;

private:
    struct Slot
    {
        /// The module's value once it has one.
        int valueRef = LUA_NOREF;
        bool isListed = false;
        /// The last attempt to run it. An error leaves these behind, so only a look at the thread says if it goes on.
        const void* chunk = nullptr;
        lua_State* thread = nullptr;
        int chunkRef = LUA_NOREF;
        int threadRef = LUA_NOREF;
    };

    static int require(lua_State* L);
    static int continueRequire(lua_State* L, int status);
    static int loadString(lua_State* L);

    Module& requested(lua_State* L);
    Module& resolveFromCaller(lua_State* L, std::string_view request);
    int load(lua_State* L, Module& module);
    std::string chainFrom(lua_State* L, const Slot& slot) const;
    Slot& slotOf(const Module& module);
    static void endAttempt(lua_State* L, Slot& slot);
    void admit(const SourceFacts& facts);

    ModuleCache& cache;
    /// Luau caches a chunk's globals from those of the thread that loads it, so each environment has a thread for that.
    lua_State* frameworkThread = nullptr;
    lua_State* userThread = nullptr;
    /// By the module's index.
    std::deque<Slot> slots;
    /// The modules whose slots are in use.
    std::vector<Module*> listed;
    size_t savedCount = 0;
    /// Functions are built from their bytecode when first called, so it must outlive the VM's present state.
    std::vector<std::shared_ptr<const Result<Compiled>>> bytecodeInUse;
    /// By the requiring chunk's name and the request. It outlives each VM, and spares the workers a shared lock.
    StringMap<Module*> resolved;
    std::string resolvedKey;
};

} // namespace mohs
