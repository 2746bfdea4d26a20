#include "vm/loader.h"

#include "vm/machine.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

constexpr size_t kMaxRememberedRequests = 20000;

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

void pushFrozenCopyOfGlobals(lua_State* L)
{
    lua_clonetable(L, LUA_GLOBALSINDEX);
    for (int at = 0; (at = lua_rawiter(L, LUA_GLOBALSINDEX, at)) >= 0; lua_pop(L, 2))
    {
        if (!lua_istable(L, -1) || lua_rawequal(L, -1, LUA_GLOBALSINDEX))
            continue;
        lua_pushvalue(L, -2);
        lua_clonetable(L, -2);
        lua_rawset(L, -5);
    }
    lua_setreadonly(L, -1, true);
    lua_setsafeenv(L, -1, true);
}

} // namespace

Loader::Loader(ModuleCache& cache)
    : cache(cache)
{
}

void Loader::install(lua_State* L)
{
    lua_pushcclosurek(L, require, "require", 0, continueRequire);
    lua_setglobal(L, "require");
    lua_pushcfunction(L, loadString, "loadstring");
    lua_setglobal(L, "loadstring");

    userThread = lua_newthread(L);
    lua_ref(L, -1);
    lua_setsafeenv(L, LUA_GLOBALSINDEX, true);

    frameworkThread = lua_newthread(L);
    lua_ref(L, -1);
    pushFrozenCopyOfGlobals(L);
    lua_setfenv(L, -2);
    lua_pop(L, 2);
}

void Loader::admit(const SourceFacts& facts)
{
    if (facts.writesGlobals || facts.mayChangeLibraries)
        lua_setsafeenv(userThread, LUA_GLOBALSINDEX, false);
}

void Loader::pushChunk(lua_State* L, Module& module)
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
        admit(compiled->facts);
        bytecode = compiled->bytecode;
    }

    lua_State* holder = module.embedded ? frameworkThread : userThread;
    HotFunctions& hotFunctions = Machine::of(L).hotFunctions;
    bool isHot = hotFunctions.knows(chunkName);
    int status = isHot || (module.embedded && buildsFrameworkEagerly)
                     ? luau_load(holder, chunkName.c_str(), bytecode.data(), bytecode.size(), 0)
                     : luau_loadlazy(holder, chunkName.c_str(), bytecode.data(), bytecode.size(), 0, nullptr, nullptr);
    lua_xmove(holder, L, 1);
    if (status != 0)
        lua_error(L);
    if (module.isMeasured)
        Machine::of(L).coverage.track(L, -1, module);
    if (isHot)
        hotFunctions.compileKnown(L, -1);
}

void Loader::pushFramework(lua_State* L, std::string_view path)
{
    lua_pushcclosurek(L, require, "require", 0, continueRequire);
    lua_pushlightuserdata(L, &cache.get(path));
    lua_call(L, 1, 1);
}

Module& Loader::resolveFromCaller(lua_State* L, std::string_view request)
{
    // The nearest function from a file, which skips `pcall` and chunks from `loadstring`.
    lua_Debug frame;
    for (int level = 1; lua_getinfo(L, level, "s", &frame); ++level)
    {
        if (frame.source[0] != '@')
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

Module& Loader::requested(lua_State* L)
{
    if (lua_type(L, 1) == LUA_TSTRING)
        return resolveFromCaller(L, checkText(L, 1));
    // Scripts cannot make a light userdata, so this one is from pushFramework.
    if (lua_islightuserdata(L, 1))
        return *static_cast<Module*>(lua_tolightuserdata(L, 1));
    raise(L, format("require takes a path such as \"./module\", and got {}", luaL_typename(L, 1)));
}

int Loader::require(lua_State* L)
{
    Loader& self = Machine::of(L).loader;
    Module& module = self.requested(L);
    lua_settop(L, 0);
    lua_pushlightuserdata(L, &module);
    lua_pushboolean(L, false);
    return self.load(L, module);
}

/// The stack holds the module, whether this thread ran it, and then what it returned.
int Loader::continueRequire(lua_State* L, int /*status*/)
{
    Loader& self = Machine::of(L).loader;
    auto& module = *static_cast<Module*>(lua_tolightuserdata(L, 1));
    if (!lua_toboolean(L, 2))
    {
        lua_settop(L, 2);
        return self.load(L, module);
    }

    lua_settop(L, 3);
    Slot& slot = self.slotOf(module);
    endAttempt(L, slot);
    slot.valueRef = lua_ref(L, 3);
    return 1;
}

int Loader::load(lua_State* L, Module& module)
{
    Slot& slot = slotOf(module);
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
        Machine::of(L).scheduler.sleep(L, 0);
        return lua_yield(L, 0);
    }

    if (!slot.isListed)
        listed.push_back(&module);
    slot.isListed = true;
    endAttempt(L, slot);
    lua_pushboolean(L, true);
    lua_replace(L, 2);
    lua_pushthread(L);
    pushChunk(L, module);
    slot.chunk = lua_topointer(L, -1);
    slot.chunkRef = lua_ref(L, -1);
    slot.threadRef = lua_ref(L, -2);
    slot.thread = L;
    lua_remove(L, -2);
    return lua_callyieldable(L, 0, 1);
}

/// "a -> b -> " for the modules that are loading from `slot` on, or nothing when it is not loading.
std::string Loader::chainFrom(lua_State* L, const Slot& slot) const
{
    std::string chain;
    if (!slot.thread || lua_costatus(L, slot.thread) == LUA_COERR)
        return chain;
    for (const void* function : activeFunctions(slot.thread))
        if (function == slot.chunk || !chain.empty())
            for (const Module* module : listed)
                if (slots[module->index].chunk == function)
                    chain += module->name + " -> ";
    return chain;
}

Loader::Slot& Loader::slotOf(const Module& module)
{
    if (module.index >= slots.size())
        slots.resize(module.index + 1);
    return slots[module.index];
}

void Loader::endAttempt(lua_State* L, Slot& slot)
{
    lua_unref(L, slot.chunkRef);
    lua_unref(L, slot.threadRef);
    slot = {.valueRef = slot.valueRef, .isListed = slot.isListed};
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
    Machine::of(L).loader.admit(compiled->facts);
    return luau_load(L, ("=" + name).c_str(), compiled->bytecode.data(), compiled->bytecode.size(), 0) == 0 ? 1 : 2;
}

void Loader::restore()
{
    for (size_t i = savedCount; i < listed.size(); ++i)
        slots[listed[i]->index] = {};
    listed.resize(savedCount);
    bytecodeInUse.clear();
}

void Loader::forgetModules(lua_State* L)
{
    for (const Module* module : listed)
    {
        Slot& slot = slots[module->index];
        endAttempt(L, slot);
        lua_unref(L, slot.valueRef);
        slot = {};
    }
    listed.clear();
}

} // namespace mohs
