#pragma once

#include "roblox/class.h"
#include "vm/runtime.h"
#include "vm/stack.h"

namespace mohs
{

struct RunLog;
class Universe;

/// All the universes of one VM.
class Simulator : public Extension
{
public:
    explicit Simulator(Runtime& runtime);

    static Simulator& of(lua_State* L) { return static_cast<Simulator&>(*Runtime::of(L).extensionIfAny()); }

    void pushLibrary(lua_State* L) override;
    Realm& startRealmForSpec(lua_State* L) override;
    std::string describeWaits(lua_State* L) override;
    [[nodiscard]] bool isUnused() const override { return !hasMadeUniverse; }
    size_t finishFile(lua_State* L) override;

    /// Before the VM next allocates, it must be reachable or pinned.
    Universe& addUniverse(std::shared_ptr<RunLog> log);
    /// The universe is being collected.
    void forget(lua_State* L, Universe& universe);

    Runtime& runtime;

protected:
    /// A warning for each fault rule that has matched no call. Each is given once.
    Strings takeUnusedRules();

private:
    /// Takes what the file's report must say of it.
    void settle(lua_State* L, Universe& universe);

    /// Those that have not been collected.
    std::vector<Universe*> universes;
    bool hasMadeUniverse = false;
    Strings unusedRules;
    Strings stuckScripts;
    size_t waitingThreads = 0;
};

/// Every class, with the code of the engine's and of the services.
const Catalogue& simulatedClasses();
/// For `MachineSettings::makeEngine`.
std::unique_ptr<Engine> makeRobloxEngine(Runtime& runtime);

} // namespace mohs
