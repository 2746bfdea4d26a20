#pragma once

#include "sim/simulator.h"
#include "support.h"
#include "vm/machine.h"

namespace mohs
{

/// A VM in a project whose files can be written until it first looks at them, in the middle of a file, as a test's code
/// would find it.
class TestVm
{
public:
    explicit TestVm(Globals globals = Globals::Plain, Determinism determinism = Determinism::Full)
        : project(std::make_unique<Project>(scratch.root))
        , modules(*project, {})
        , machine(
              modules,
              {.globals = globals,
               .runsManyFiles = false,
               .determinism = determinism,
               .makeEngine = makeRobloxEngine,
               .makeExtension = [](Runtime& own) { return std::make_unique<Simulator>(own); }}
          )
        , L(machine.prepare().value())
        , runtime(Runtime::of(L))
    {
        runtime.startFile(L, file);
        file.recorder.start("test", 1, false);
    }

    /// Pushes the function that a chunk is, with the globals of the spec's realm.
    void load(std::string_view source) const
    {
        lua_getglobal(L, "loadstring");
        pushText(L, source);
        lua_call(L, 1, 2);
        ASSERT_TRUE(lua_isfunction(L, -2)) << lua_tostring(L, -1);
        lua_pop(L, 1);
    }

    /// Runs a chunk that does not yield, and gives its result as text, or else its error.
    [[nodiscard]] std::string run(std::string_view source) const
    {
        load(source);
        lua_pcall(L, 0, 1, 0);
        std::string text = luaL_tolstring(L, -1, nullptr);
        lua_pop(L, 2);
        return text;
    }

    void collect() const { lua_gc(L, LUA_GCCOLLECT, 0); }

    Scratch scratch;
    std::unique_ptr<Project> project;
    ModuleCache modules;
    RunnerOptions options{.path = "a.spec.luau"};
    FileRun file{.recorder = Recorder(options.path, {}), .options = options};
    Machine machine;
    lua_State* L;
    Runtime& runtime;
};

} // namespace mohs
