#include "vm/loader.h"

#include "platform/hash.h"
#include "platform/scoped_value.h"
#include "vm/luau_internals.h"
#include "vm/machine.h"
#include "vm/stack.h"

namespace mohs
{

namespace
{

/// Each takes some of the system's stack.
constexpr int kMaxNestedRequires = 1000;

// While `require` yields, its stack holds its argument, what it is doing, and then what it was resumed with.
constexpr int kStageIndex = 2;

/// The stage is one of these, or else the light userdata of the slot whose module is running.
enum Stage : uint8_t
{
    WaitingWithMocks,
    WaitingWithoutMocks,
    Mocking,
};

bool isFramework(const Module* module)
{
    return module && module->embedded && !module->path.starts_with(kDataPackage);
}

Realm& realmOfRequire(lua_State* L)
{
    Realm* bound = Realm::boundTo(L);
    return bound ? *bound : Runtime::of(L).home();
}

void endAttempt(lua_State* L, ModuleSlot& slot)
{
    slot.chunk.release(L);
    slot.thread.release(L);
}

void setRealmId(lua_State* thread, uint32_t id)
{
    ThreadData data = ThreadData::of(thread);
    data.realmId = id;
    data.giveTo(thread);
}

int loadString(lua_State* L)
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

    // It sees the globals of its caller's realm.
    Runtime& runtime = Runtime::of(L);
    runtime.clock.collectsGarbage |= runtime.clock.followsRealTime && compiled->seesCollections;
    lua_State* holder = runtime.environments.threadForCode(L, realmOfRequire(L), false);
    int status = luau_load(holder, ("=" + name).c_str(), compiled->bytecode.data(), compiled->bytecode.size(), 0);
    lua_xmove(holder, L, 1);
    return status == 0 ? 1 : 2;
}

} // namespace

void Loader::install(lua_State* L)
{
    lua_pushcclosurek(L, require<true>, "require", 0, continueRequire);
    lua_setglobal(L, "require");
    lua_pushcfunction(L, loadString, "loadstring");
    lua_setglobal(L, "loadstring");
}

std::string_view Loader::bytecodeOf(lua_State* L, const RequiredScript& script, const std::string& name)
{
    if (script.file && script.file->embedded)
        return script.file->embedded->bytecode;

    Runtime& runtime = Runtime::of(L);
    std::shared_ptr<const Result<Compiled>> compiled =
        script.source ? std::make_shared<Result<Compiled>>(compileSource(*script.source, name, {}))
                      : runtime.modules.compile(*script.file);
    if (!*compiled)
        raiseBare(L, compiled->error().message);
    std::string_view bytecode = (*compiled)->bytecode;
    // No seed is searched for what a collection would show, and each would cost more than the seed.
    if (!runtime.clock.collectsGarbage && runtime.clock.followsRealTime)
        runtime.clock.collectsGarbage = (*compiled)->seesCollections;
    bytecodeInUse.push_back(std::move(compiled));
    return bytecode;
}

void Loader::pushChunk(lua_State* L, Module& module, Realm& realm)
{
    pushChunk(L, RequiredScript{&module}, realm);
}

void Loader::pushChunk(lua_State* L, const RequiredScript& script, Realm& realm)
{
    Runtime& runtime = Runtime::of(L);
    Module* file = script.file;
    bool isEmbedded = file && file->embedded;
    bool isRoblox = runtime.settings.globals != Globals::Plain;
    bool hasScript = !isFramework(file) && (realm.isSimulated() || (isRoblox && !isEmbedded));
    lua_rawcheckstack(L, 4);
    if (script.ownSlot)
        lua_pushvalue(L, 1);
    else if (hasScript)
        runtime.engine->pushScript(L, realm, *file);

    std::optional<std::string> fullName;
    if (hasScript && realm.isSimulated() && (isRoblox || !file))
        fullName = runtime.engine->fullNameAt(L, -1);
    if (fullName && file)
        chunkNames.add(*fullName, file->name);
    std::string chunkName = fullName ? "=" + *fullName : "@" + file->name;
    std::string_view bytecode = bytecodeOf(L, script, chunkName.substr(1));

    lua_State* holder = isEmbedded && !hasScript ? runtime.environments.threadForFramework()
                                                 : runtime.environments.threadForCode(L, realm, hasScript);
    HotFunctions& hotFunctions = runtime.machine.hotFunctions;
    bool isHot = hotFunctions.knows(chunkName);
    Codegen codegen = isEmbedded ? Codegen::HotFunctions : runtime.settings.codegen;
    // What is saved for many files is built once, and all else only as far as it is called.
    bool buildsAll = isHot || codegen != Codegen::HotFunctions || (isEmbedded && runtime.settings.runsManyFiles);
    int status = buildsAll
                     ? luau_load(holder, chunkName.c_str(), bytecode.data(), bytecode.size(), 0)
                     : luau_loadlazy(holder, chunkName.c_str(), bytecode.data(), bytecode.size(), 0, nullptr, nullptr);
    lua_xmove(holder, L, 1);
    if (status != 0)
        lua_error(L);
    if (file && file->isMeasured)
        runtime.machine.coverage.track(L, -1, *file);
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
    lua_pushlightuserdata(L, &Runtime::of(L).modules.get(path));
    lua_call(L, 1, 1);
}

Module& Loader::resolveFromCaller(lua_State* L, std::string_view request, bool isForUser) const
{
    // The nearest function from a file, which skips `pcall` and chunks from `loadstring`.
    lua_Debug frame;
    for (int level = 1; lua_getinfo(L, level, "s", &frame); ++level)
    {
        std::string_view from = chunkNames.fileOfSource(frame.source);
        if (from.empty() || (isForUser && from.starts_with(kEmbeddedPrefix)))
            continue;
        Result<Module*> module = Runtime::of(L).machine.finder.resolve(from, request);
        if (!module)
            raise(L, format("cannot require \"{}\": {}", request, module.error().message));
        return **module;
    }
    raise(
        L,
        format(
            "cannot require \"{}\": call require from a function, so that the path has a file to start from", request
        )
    );
}

RequiredScript Loader::requested(lua_State* L, bool isForUser) const
{
    if (lua_type(L, 1) == LUA_TSTRING)
    {
        // A script that was cloned has other neighbours than its file has.
        bool mayBeCloned = !isForUser && realmOfRequire(L).isSimulated();
        if (std::optional<RequiredScript> script = mayBeCloned ? Runtime::of(L).engine->findScript(L) : std::nullopt)
            return *script;
        return {&resolveFromCaller(L, checkText(L, 1), isForUser)};
    }
    // Scripts cannot make a light userdata, so this one is ours.
    if (lua_islightuserdata(L, 1))
        return {static_cast<Module*>(lua_tolightuserdata(L, 1))};
    if (std::optional<RequiredScript> script = Runtime::of(L).engine->findScript(L))
        return *script;
    raise(L, format("require takes a ModuleScript or a path such as \"./module\", and got {}", luaL_typename(L, 1)));
}

template<bool HonoursMocks>
int Loader::require(lua_State* L)
{
    Loader& self = Runtime::of(L).loader;
    RequiredScript script = self.requested(L, !HonoursMocks);
    lua_settop(L, 1);
    auto mock = HonoursMocks && !script.ownSlot ? self.mocks.find(script.file) : self.mocks.end();
    if (mock == self.mocks.end())
    {
        lua_pushinteger(L, HonoursMocks ? WaitingWithMocks : WaitingWithoutMocks);
        return self.load(L, script, script.ownSlot ? *script.ownRealm : realmOfRequire(L));
    }
    lua_pushinteger(L, Mocking);
    mock->second.push(L);
    return lua_callyieldable(L, 0, 1);
}

int Loader::continueRequire(lua_State* L, int /*status*/)
{
    auto* slot = static_cast<ModuleSlot*>(lua_tolightuserdata(L, kStageIndex));
    if (int stage = lua_tointeger(L, kStageIndex); !slot && stage != Mocking)
        return stage == WaitingWithMocks ? require<true>(L) : require<false>(L);

    lua_settop(L, kStageIndex + 1);
    if (slot)
    {
        endAttempt(L, *slot);
        slot->value.release(L);
        slot->value = Ref(L, -1, slot->owner);
        setRealmId(L, slot->requirerId);
    }
    // The script may have been stopped while its module waited.
    return Runtime::of(L).hasStopped(ThreadData::of(L).realmId) && lua_isyieldable(L) ? lua_yield(L, 0) : 1;
}

void Loader::mock(lua_State* L)
{
    RequiredScript script = requested(L, true);
    if (script.ownSlot)
        raise(L, "a ModuleScript that was made while running cannot be mocked; set its Source");
    if (auto old = mocks.extract(script.file))
        old.mapped().release(L);
    if (lua_isfunction(L, 2))
        mocks[script.file] = Ref(L, 2, nullptr);
    lua_pushlightuserdata(L, script.file);
}

void Loader::swapModules(lua_State* L, Realm& realm)
{
    lua_settop(L, 1);
    lua_newtable(L);
    std::vector<std::pair<const Module*, ModuleSlot*>> slots;
    slots.reserve(realm.modules.size());
    for (auto& [module, slot] : realm.modules)
        slots.emplace_back(module, &slot);
    // A deterministic VM must allocate in one order.
    std::ranges::sort(slots, {}, [](const auto& each) { return std::string_view(each.first->name); });

    for (auto [module, slot] : slots)
    {
        // Each value is in a list of its own, since it may be nil.
        if (slot->value)
        {
            lua_createtable(L, 1, 0);
            slot->value.push(L);
            lua_rawseti(L, -2, 1);
            lua_rawsetfield(L, 2, module->name.c_str());
        }
        slot->value.release(L);
        if (lua_istable(L, 1) && lua_rawgetfield(L, 1, module->name.c_str()) == LUA_TTABLE)
        {
            lua_rawgeti(L, -1, 1);
            slot->value = Ref(L, -1, slot->owner);
        }
        lua_settop(L, 2);
    }
}

bool Loader::isModuleBody(lua_State* thread, int level)
{
    lua_Debug caller;
    return lua_getinfo(thread, level + 1, "sn", &caller) && caller.what[0] == 'C' && caller.name &&
           std::string_view(caller.name) == "require";
}

uint64_t Loader::codeHash() const
{
    uint64_t hash = 0;
    for (const auto& compiled : bytecodeInUse)
        hash = stableHash((*compiled)->bytecode, hash);
    return hash;
}

ModuleSlot& Loader::slotOf(const RequiredScript& script, Realm& realm)
{
    if (script.ownSlot)
        return *script.ownSlot;
    if (isFramework(script.file))
        return frameworkSlots[static_cast<size_t>(script.file->embedded - embeddedModules().data())];
    return realm.modules.try_emplace(script.file, ModuleSlot{.owner = realm.owner}).first->second;
}

int Loader::load(lua_State* L, const RequiredScript& script, Realm& realm)
{
    ModuleSlot& slot = slotOf(script, realm);
    if (slot.value)
    {
        slot.value.push(L);
        return 1;
    }

    auto name = [&] { return script.file ? script.file->name : Runtime::of(L).engine->fullNameAt(L, 1).value_or(""); };
    if (std::string chain = chainFrom(L, slot); !chain.empty())
    {
        slot.thread.push(L);
        if (lua_tothread(L, -1) == L || !lua_isyieldable(L))
            raise(L, format("modules require each other in a cycle: {}{}", chain, name()));
        // Another thread is loading it and has yielded. Look again each frame, since that may yet fail.
        lua_pop(L, 1);
        Realm& waiter = Realm::of(L);
        Ticks frame = waiter.schedule.frameAfter(0) - waiter.schedule.now();
        waiter.wakeExactlyAfter(Wakeup::holdRunning(L, waiter.owner), frame, false);
        return lua_yield(L, 0);
    }
    if (depth == kMaxNestedRequires)
        raise(L, format("cannot require {}: {} modules are loading inside one another", name(), depth));

    endAttempt(L, slot);
    lua_pushlightuserdata(L, &slot);
    lua_replace(L, kStageIndex);
    pushChunk(L, script, realm);
    slot.chunk = Ref(L, -1, slot.owner);
    lua_pushthread(L);
    slot.thread = Ref(L, -1, slot.owner);
    lua_pop(L, 1);
    ScopedValue nesting(depth, depth + 1);
    uint32_t requirerId = ThreadData::of(L).realmId;
    slot.requirerId = requirerId;
    if (requirerId != 0)
        setRealmId(L, Realm::ofThread(L).id);
    try
    {
        return internals::callUncounted(L, 0, 1);
    }
    catch (...)
    {
        setRealmId(L, requirerId);
        throw;
    }
}

/// "a -> b -> " for the modules that are loading from `slot` on, or nothing when it is not loading.
std::string Loader::chainFrom(lua_State* L, const ModuleSlot& slot) const
{
    if (!slot.thread)
        return "";
    slot.thread.push(L);
    slot.chunk.push(L);
    lua_State* thread = lua_tothread(L, -2);
    const void* chunk = lua_topointer(L, -1);
    lua_pop(L, 2);
    if (lua_costatus(L, thread) == LUA_COERR)
        return "";

    std::string chain;
    lua_Debug frame;
    lua_rawcheckstack(thread, 1);
    for (int level = 0; lua_getinfo(thread, level, "sf", &frame); ++level)
    {
        bool isTheChunk = lua_topointer(thread, -1) == chunk;
        lua_pop(thread, 1);
        if (isModuleBody(thread, level))
            chain.insert(0, format("{} -> ", chunkNames.fileOf(frame.short_src)));
        if (isTheChunk)
            return chain;
    }
    return "";
}

void Loader::forgetModules(lua_State* L, Realm& realm)
{
    auto forget = [L](ModuleSlot& slot)
    {
        endAttempt(L, slot);
        slot.value.release(L);
    };
    std::ranges::for_each(frameworkSlots, forget);
    for (auto& [module, slot] : realm.modules)
        forget(slot);
    for (auto& [module, mock] : mocks)
        mock.release(L);
    mocks.clear();
}

} // namespace mohs
