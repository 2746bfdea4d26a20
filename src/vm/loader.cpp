#include "vm/loader.h"

#include "platform/hash.h"
#include "vm/luau_internals.h"
#include "vm/machine.h"
#include "vm/roblox/live_instance.h"
#include "vm/roblox/roblox.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

constexpr size_t kMaxRememberedRequests = 20000;
/// Each takes some of the system's stack.
constexpr int kMaxNestedRequires = 1000;

class Nesting
{
public:
    explicit Nesting(int& depth)
        : depth(++depth)
    {
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth; }

private:
    int& depth;
};

/// The functions that `thread` is in the middle of, outermost first.
std::vector<const void*> activeFunctions(lua_State* thread)
{
    std::vector<const void*> functions(static_cast<size_t>(lua_stackdepth(thread)));
    lua_Debug frame;
    lua_rawcheckstack(thread, 1);
    for (int level = 0; lua_getinfo(thread, level, "f", &frame); ++level)
    {
        functions[functions.size() - 1 - static_cast<size_t>(level)] = lua_topointer(thread, -1);
        lua_pop(thread, 1);
    }
    return functions;
}

/// What `require` does next, kept in its stack for when it is resumed.
enum Stage : uint8_t
{
    Waiting,
    Running,
    Mocking,
};

/// The realm whose own copy of the module a running `require` is after. The test framework is one for all.
Realm* realmFor(lua_State* L, const Module& module)
{
    return module.embedded && !module.path.starts_with(kDataPackage) ? nullptr : Realm::boundTo(L);
}

} // namespace

Loader::Loader(ModuleCache& cache)
    : cache(cache)
{
}

void Loader::install(lua_State* L)
{
    lua_pushcclosurek(L, require<true>, "require", 0, continueRequire);
    lua_setglobal(L, "require");
    lua_pushcfunction(L, loadString, "loadstring");
    lua_setglobal(L, "loadstring");
}

void Loader::pushChunk(lua_State* L, Module& module, Realm* realm)
{
    std::string chunkName = "@" + module.name;
    std::string_view bytecode = module.embedded ? module.embedded->bytecode : "";
    if (!module.embedded)
    {
        const Result<Compiled>& compiled = *bytecodeInUse.emplace_back(cache.compile(module));
        if (!compiled)
        {
            pushText(L, compiled.error().message);
            lua_error(L);
        }
        bytecode = compiled->bytecode;
    }

    lua_State* holder = Machine::of(L).environments.loaderFor(L, module, realm);
    HotFunctions& hotFunctions = Machine::of(L).hotFunctions;
    bool isHot = hotFunctions.knows(chunkName);
    Codegen codegen = module.embedded ? Codegen::HotFunctions : Machine::of(L).settings.codegen;
    int status = isHot || codegen != Codegen::HotFunctions || (module.embedded && buildsFrameworkEagerly)
                     ? luau_load(holder, chunkName.c_str(), bytecode.data(), bytecode.size(), 0)
                     : luau_loadlazy(holder, chunkName.c_str(), bytecode.data(), bytecode.size(), 0, nullptr, nullptr);
    lua_xmove(holder, L, 1);
    if (status != 0)
        lua_error(L);
    if (module.isMeasured)
        Machine::of(L).coverage.track(L, -1, module);
    if (isHot)
        hotFunctions.compileKnown(L, -1);
    if (codegen != Codegen::HotFunctions)
        hotFunctions.compileChunk(L, -1, codegen == Codegen::MarkedModules);
}

void Loader::pushRequireActual(lua_State* L)
{
    lua_pushcclosurek(L, require<false>, "require", 0, continueRequire);
}

void Loader::pushFramework(lua_State* L, std::string_view path)
{
    pushRequireActual(L);
    lua_pushlightuserdata(L, &cache.get(path));
    lua_call(L, 1, 1);
}

Module& Loader::resolveFromCaller(lua_State* L, std::string_view request, bool isForUser)
{
    // The nearest function from a file, which skips `pcall` and chunks from `loadstring`.
    lua_Debug frame;
    for (int level = 1; lua_getinfo(L, level, "s", &frame); ++level)
    {
        if (frame.source[0] != '@' || (frame.source[1] == '@' && isForUser))
            continue;

        resolvedKey.assign(frame.source).append(1, '\0').append(request);
        if (auto known = resolved.find(resolvedKey); known != resolved.end())
            return *known->second;

        std::string_view name = frame.source + 1;
        Module& from = cache.get(name.starts_with(kEmbeddedPrefix) ? std::string(name) : cache.project.absolute(name));
        Result<Module*> module = cache.resolve(from, request);
        if (!module)
            raise(L, format("cannot require \"{}\": {}", request, module.error().message));
        if (resolved.size() == kMaxRememberedRequests)
            resolved.clear();
        return *(resolved[resolvedKey] = *module);
    }
    raise(
        L,
        format(
            "cannot require \"{}\": call require from a function, so that the path has a file to start from", request
        )
    );
}

Module& Loader::moduleOf(lua_State* L, const Instance& instance)
{
    if (const LiveInstance* live = LiveInstance::from(&instance); live && live->origin)
        return moduleOf(L, *live->origin);
    if (auto known = instanceModules.find(&instance); known != instanceModules.end())
        return *known->second;
    if (instance.content == Content::Opaque)
        touchEngine(L, format("require of the model {}", instance.name));

    Module* module = cache.moduleOf(instance);
    if (!module && !instance.missingPath.empty())
        raise(
            L,
            format(
                "cannot require {}: its path {} does not exist; install the packages or submodules",
                instance.fullName(),
                instance.missingPath
            )
        );
    if (!module)
        raise(
            L,
            format(
                "cannot require {}: it is a {}, not a ModuleScript with a file", instance.fullName(), instance.className
            )
        );
    return *(instanceModules[&instance] = module);
}

Module& Loader::requested(lua_State* L, bool isForUser)
{
    if (lua_type(L, 1) == LUA_TSTRING)
        return resolveFromCaller(L, checkText(L, 1), isForUser);
    if (const Instance* instance = toInstance(L, 1))
        return moduleOf(L, *instance);
    // Scripts cannot make a light userdata, so this one is ours.
    if (lua_islightuserdata(L, 1))
        return *static_cast<Module*>(lua_tolightuserdata(L, 1));
    if (lua_type(L, 1) == LUA_TNUMBER && cache.project.globals == Globals::Roblox)
        touchEngine(L, "require of an asset id");
    raise(L, format("require takes a ModuleScript or a path such as \"./module\", and got {}", luaL_typename(L, 1)));
}

template<bool HonoursMocks>
int Loader::require(lua_State* L)
{
    Loader& self = Machine::of(L).loader;
    Module& module = self.requested(L, !HonoursMocks);
    int mockRef = HonoursMocks ? self.slotOf(module).mockRef : LUA_NOREF;
    lua_settop(L, 0);
    lua_pushlightuserdata(L, &module);
    lua_pushinteger(L, mockRef == LUA_NOREF ? Waiting : Mocking);
    if (mockRef == LUA_NOREF)
        return self.load(L, module);
    lua_getref(L, mockRef);
    return lua_callyieldable(L, 0, 1);
}

/// The stack holds the module, the stage, and then what was returned.
int Loader::continueRequire(lua_State* L, int /*status*/)
{
    Loader& self = Machine::of(L).loader;
    auto& module = *static_cast<Module*>(lua_tolightuserdata(L, 1));
    int stage = lua_tointeger(L, 2);
    lua_settop(L, stage == Waiting ? 2 : 3);
    if (stage == Waiting)
        return self.load(L, module);

    if (stage == Running)
    {
        Slot& slot = self.slotOf(module, realmFor(L, module));
        endAttempt(L, slot);
        slot.valueRef = lua_ref(L, 3);
    }
    return 1;
}

void Loader::mock(lua_State* L)
{
    Module& module = requested(L, true);
    Slot& slot = slotOf(module);
    lua_unref(L, slot.mockRef);
    slot.mockRef = lua_isfunction(L, 2) ? lua_ref(L, 2) : LUA_NOREF;
    lua_pushlightuserdata(L, &module);
}

void Loader::swapModules(lua_State* L)
{
    lua_settop(L, 1);
    lua_newtable(L);
    for (Module* module : listed)
    {
        if (module->embedded)
            continue;
        // References stand for the values, since a module's may be nil.
        int& valueRef = slots[module->index].valueRef;
        lua_pushinteger(L, valueRef);
        lua_rawsetp(L, 2, module);
        valueRef = lua_istable(L, 1) && lua_rawgetp(L, 1, module) == LUA_TNUMBER ? lua_tointeger(L, -1) : LUA_NOREF;
        lua_settop(L, 2);
    }
}

const Module* Loader::moduleLoadingBy(const void* function) const
{
    for (const Module* module : listed)
        if (slots[module->index].chunk == function)
            return module;
    for (const auto& [key, slot] : realmSlots)
        if (slot.chunk == function)
            return key.second;
    return nullptr;
}

uint64_t Loader::codeHash() const
{
    uint64_t hash = 0;
    for (const auto& compiled : bytecodeInUse)
        hash = stableHash(*compiled ? (*compiled)->bytecode : compiled->error().message, hash);
    return hash;
}

int Loader::load(lua_State* L, Module& module)
{
    Realm* realm = realmFor(L, module);
    Slot& slot = slotOf(module, realm);
    if (slot.valueRef != LUA_NOREF)
    {
        lua_getref(L, slot.valueRef);
        return 1;
    }

    if (std::string chain = chainFrom(L, slot); !chain.empty())
    {
        if (slot.thread == L || !lua_isyieldable(L))
            raise(L, format("modules require each other in a cycle: {}{}", chain, module.name));
        // Another thread is loading it and has yielded. Look again each frame, since that may yet fail.
        Realm::of(L) ? Machine::of(L).sleep(L, 0) : Machine::of(L).scheduler.sleep(L, 0);
        return lua_yield(L, 0);
    }

    if (depth == kMaxNestedRequires)
        raise(L, format("cannot require {}: {} modules are loading inside one another", module.name, depth));
    endAttempt(L, slot);
    lua_pushinteger(L, Running);
    lua_replace(L, 2);
    lua_pushthread(L);
    pushChunk(L, module, realm);
    slot.chunk = lua_topointer(L, -1);
    slot.chunkRef = lua_ref(L, -1);
    slot.threadRef = lua_ref(L, -2);
    slot.thread = L;
    lua_remove(L, -2);
    Nesting nesting(depth);
    return internals::callUncounted(L, 0, 1);
}

/// "a -> b -> " for the modules that are loading from `slot` on, or nothing when it is not loading.
std::string Loader::chainFrom(lua_State* L, const Slot& slot) const
{
    std::string chain;
    if (!slot.thread || lua_costatus(L, slot.thread) == LUA_COERR)
        return chain;
    for (const void* function : activeFunctions(slot.thread))
        if (const Module* module = function == slot.chunk || !chain.empty() ? moduleLoadingBy(function) : nullptr)
            chain += module->name + " -> ";
    return chain;
}

Loader::Slot& Loader::slotOf(Module& module, const Realm* realm)
{
    if (realm)
        return realmSlots[{realm, &module}];
    if (module.index >= slots.size())
        slots.resize(module.index + 1);
    Slot& slot = slots[module.index];
    if (!slot.isListed)
        listed.push_back(&module);
    slot.isListed = true;
    return slot;
}

void Loader::endAttempt(lua_State* L, Slot& slot)
{
    lua_unref(L, slot.chunkRef);
    lua_unref(L, slot.threadRef);
    slot = {.valueRef = slot.valueRef, .isListed = slot.isListed, .mockRef = slot.mockRef};
}

int Loader::loadString(lua_State* L)
{
    std::string name = optionalText(L, 2).value_or("loadstring");
    name.erase(0, name.starts_with('=') || name.starts_with('@') ? 1 : 0);
    Result<Compiled> compiled = compileSource(checkText(L, 1), name, {});
    lua_pushnil(L);
    if (!compiled)
    {
        pushText(L, compiled.error().message);
        return 2;
    }
    return luau_load(L, ("=" + name).c_str(), compiled->bytecode.data(), compiled->bytecode.size(), 0) == 0 ? 1 : 2;
}

void Loader::restore()
{
    for (size_t i = savedCount; i < listed.size(); ++i)
        slots[listed[i]->index] = {};
    listed.resize(savedCount);
    realmSlots.clear();
    bytecodeInUse.clear();
}

Loader::Progress Loader::progress() const
{
    Progress progress{.bytecode = bytecodeInUse};
    for (Module* module : listed)
        progress.slots.emplace_back(module, slots[module->index]);
    return progress;
}

void Loader::restore(const Progress& progress)
{
    restore();
    for (const auto& [module, slot] : progress.slots)
        slotOf(*module) = slot;
    bytecodeInUse = progress.bytecode;
}

void Loader::forgetModules(lua_State* L)
{
    for (const Module* module : listed)
    {
        Slot& slot = slots[module->index];
        endAttempt(L, slot);
        lua_unref(L, slot.valueRef);
        lua_unref(L, slot.mockRef);
        slot = {};
    }
    listed.clear();
}

} // namespace mohs
