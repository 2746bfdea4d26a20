#pragma once

#include "vm/clock.h"
#include "vm/engine.h"
#include "vm/environments.h"
#include "vm/extension.h"
#include "vm/file_run.h"
#include "vm/guard.h"
#include "vm/loader.h"
#include "vm/machine_settings.h"
#include "vm/realm.h"

namespace mohs
{

class Machine;

/// All that C++ knows of a VM's contents. When the VM's memory goes back to a saved state, this is built anew.
class Runtime
{
public:
    /// The part that is saved with the VM's memory.
    struct Image
    {
        Environments environments;
        Loader loader;
        std::unordered_map<const Module*, ModuleSlot> modules;
        Engine::Image instances;
        bool hasExtension = false;
        bool collectsGarbage = false;
    };

    Runtime(Machine& machine, lua_State* L, const Image& image);
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime();

    static Runtime& of(lua_State* L) { return *static_cast<Runtime*>(lua_callbacks(L)->userdata); }

    /// Nothing when there is state that an image cannot hold, such as a waiting thread or a universe.
    [[nodiscard]] std::optional<Image> image() const;

    /// Only while a file runs.
    [[nodiscard]] FileRun& file() const;
    [[nodiscard]] Recorder& recorder() const { return file().recorder; }
    [[nodiscard]] bool isRunning(const FileRun& run) const { return currentFile == &run; }
    void startFile(lua_State* L, FileRun& run);
    /// Ends and counts the threads that the file leaves waiting.
    void finishFile(lua_State* L);

    /// The realm that the spec runs in.
    [[nodiscard]] Realm& home() const { return *homeRealm; }
    /// Null unless they are on, and govern this realm.
    [[nodiscard]] const FakeTimers* fakeTimersOf(const Realm& realm) const;

    /// Whether this is the id of a script's run, and `Realm::stopRun` has ended it.
    [[nodiscard]] bool hasStopped(uint32_t id) const { return id < stoppedRuns.size() && stoppedRuns[id]; }

    /// Made on first use.
    Extension& extension(lua_State* L);
    [[nodiscard]] Extension* extensionIfAny() const { return simulator.get(); }

    /// Marks the objects that live even when no script can reach them.
    void markRoots();

    Machine& machine;
    ModuleCache& modules;
    const MachineSettings& settings;
    Scheduler scheduler;
    Clock clock;
    Guard guard;
    Environments environments;
    Loader loader;
    /// By id, also of their scripts' runs. That of a realm which has been collected is never looked up.
    std::vector<Realm*> realms;
    std::vector<bool> stoppedRuns;
    /// Where a spec runs unless it is simulated.
    Realm ownRealm;
    Heap heap;
    const std::unique_ptr<Engine> engine;

private:
    Realm* homeRealm = &ownRealm;
    std::unique_ptr<Extension> simulator;
    FileRun* currentFile = nullptr;
};

} // namespace mohs
