#pragma once

#include "vm/realm.h"

#include <map>

namespace mohs
{

/// `require` for one VM: which modules it has loaded, and which are mocked.
class Loader
{
    struct Slot
    {
        /// The module's value once it has one.
        int valueRef = LUA_NOREF;
        bool isListed = false;
        int mockRef = LUA_NOREF;
        /// The last attempt to run it. An error leaves these behind, so only a look at the thread says if it goes on.
        const void* chunk = nullptr;
        lua_State* thread = nullptr;
        int chunkRef = LUA_NOREF;
        int threadRef = LUA_NOREF;
    };

public:
    /// What has been loaded outside any realm, to go with a copy of the VM's memory.
    struct Progress
    {
        std::vector<std::pair<Module*, Slot>> slots;
        std::vector<std::shared_ptr<const Result<Compiled>>> bytecode;
    };

    explicit Loader(ModuleCache& cache);

    /// Adds `require` and `loadstring` to the globals.
    static void install(lua_State* L);

    /// Pushes a function that runs `module` afresh, or raises why it cannot.
    void pushChunk(lua_State* L, Module& module, Realm* realm = nullptr);

    /// Runs a module of the framework, unless it has run, and pushes its value.
    void pushFramework(lua_State* L, std::string_view path);

    /// Pushes `require` without its mocks. It also takes a module's light userdata.
    static void pushRequireActual(lua_State* L);
    /// Makes `require` of the module named at index 1 return what the function at index 2 does. Nil undoes it.
    /// Pushes the module's light userdata.
    void mock(lua_State* L);
    /// Pushes the user's loaded modules as a table, and loads those of the table at index 1, if any, in their place.
    void swapModules(lua_State* L);

    /// Whether this is the function of a module that is loading.
    [[nodiscard]] bool isLoading(const void* function) const { return moduleLoadingBy(function) != nullptr; }

    /// What is loaded now outlives `restore`, like the VM's memory that is saved with it.
    void save() { savedCount = listed.size(); }
    void restore();
    [[nodiscard]] Progress progress() const;
    void restore(const Progress& progress);
    /// Makes every module load afresh.
    void forgetModules(lua_State* L);

    /// Changes with the bytecode of the user's modules that have been loaded since `restore`.
    [[nodiscard]] uint64_t codeHash() const;

    /// Whether the framework's functions are built as they load, or each when it is first called.
    bool buildsFrameworkEagerly = false;

private:
    template<bool HonoursMocks>
    static int require(lua_State* L);
    static int continueRequire(lua_State* L, int status);
    static int loadString(lua_State* L);

    /// The module named at index 1. `isForUser` says that the framework asks on its caller's behalf.
    Module& requested(lua_State* L, bool isForUser);
    Module& resolveFromCaller(lua_State* L, std::string_view request, bool isForUser);
    Module& moduleOf(lua_State* L, const Instance& instance);
    int load(lua_State* L, Module& module);
    std::string chainFrom(lua_State* L, const Slot& slot) const;
    Slot& slotOf(Module& module, const Realm* realm = nullptr);
    /// The module whose function this is, if it is loading.
    [[nodiscard]] const Module* moduleLoadingBy(const void* function) const;
    static void endAttempt(lua_State* L, Slot& slot);

    ModuleCache& cache;
    /// By the module's index.
    std::deque<Slot> slots;
    /// Each realm has modules of its own.
    std::map<std::pair<const Realm*, const Module*>, Slot> realmSlots;
    /// The modules whose slots are in use.
    std::vector<Module*> listed;
    size_t savedCount = 0;
    /// How many modules are running inside one another.
    int depth = 0;
    /// Functions are built from their bytecode when first called, so it must outlive the VM's present state.
    std::vector<std::shared_ptr<const Result<Compiled>>> bytecodeInUse;
    /// By the requiring chunk's name and the request. It outlives each VM, and spares the workers a shared lock.
    StringMap<Module*> resolved;
    std::string resolvedKey;
    std::unordered_map<const Instance*, Module*> instanceModules;
};

} // namespace mohs
