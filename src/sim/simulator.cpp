#include "sim/simulator.h"

#include "roblox/classes/classes.h"
#include "roblox/engine.h"
#include "sim/game/characters.h"
#include "sim/game/game.h"
#include "sim/game/input.h"
#include "sim/game/tools.h"
#include "sim/library.h"
#include "sim/services/accounts.h"
#include "sim/services/services.h"

namespace mohs
{

namespace
{

/// Of the player whose client a spec runs on.
constexpr int64_t kFirstUserId = 1;

Behaviours allBehaviours()
{
    Behaviours all = engineBehaviours();
    for (auto* add : {
             addServerBasics,
             addHttpService,
             addDataStores,
             addMemoryStores,
             addMessaging,
             addPlayers,
             addTeams,
             addMarketplace,
             addRemotes,
             addTeleports,
             addAccounts,
             addCharacters,
             addTools,
             addInput,
             addActions,
             addDevice,
         })
        add(all);
    return all;
}

} // namespace

const Catalogue& simulatedClasses()
{
    static const Catalogue kClasses(allBehaviours());
    return kClasses;
}

std::unique_ptr<Engine> makeRobloxEngine(Runtime& runtime)
{
    return std::make_unique<RobloxEngine>(runtime, simulatedClasses);
}

Simulator::Simulator(Runtime& runtime)
    : runtime(runtime)
{
}

void Simulator::pushLibrary(lua_State* L)
{
    pushSimLibrary(L);
}

Universe& Simulator::addUniverse(std::shared_ptr<RunLog> log)
{
    hasMadeUniverse = true;
    return *universes.emplace_back(&runtime.heap.make<Universe>(*this, std::move(log)));
}

Realm& Simulator::startRealmForSpec(lua_State* L)
{
    Universe& universe = addUniverse(std::make_shared<RunLog>(RunLog{Choices(1)}));
    Heap::Pins pins(runtime.heap, &universe);
    universe.settings.defersSignals = runtime.settings.defersSignals;
    auto& server = universe.addRealm<Server>(ServerSettings{universe.nextJobId()});
    if (runtime.settings.side == Side::Server)
        return server;
    return server.clientOf(*server.join(L, kFirstUserId, format("Player{}", kFirstUserId)));
}

std::string Simulator::describeWaits(lua_State* L)
{
    const Schedule* schedule = runtime.clock.lastUsedUniverse();
    return schedule ? describeWaitingThreads(L, *static_cast<Universe*>(schedule->owner), nullptr) : "";
}

void Simulator::settle(lua_State* L, Universe& universe)
{
    waitingThreads += universe.countNewlyWaiting(L);
    appendNew(stuckScripts, takeStuckScripts(L, universe));
    for (Server* server : universe.servers)
        appendNew(unusedRules, server->faults.takeUnused());
}

void Simulator::forget(lua_State* L, Universe& universe)
{
    settle(L, universe);
    runtime.clock.forget(universe.schedule);
    std::erase(universes, &universe);
}

Strings Simulator::takeUnusedRules()
{
    for (Universe* universe : universes)
        for (Server* server : universe->servers)
            appendNew(unusedRules, server->faults.takeUnused());
    // When each was collected must not show.
    std::ranges::sort(unusedRules);
    return std::exchange(unusedRules, {});
}

size_t Simulator::finishFile(lua_State* L)
{
    for (Universe* universe : universes)
        settle(L, *universe);
    for (std::string& warning : takeUnusedRules())
        runtime.recorder().warn(std::move(warning));
    std::ranges::sort(stuckScripts);
    for (std::string& warning : std::exchange(stuckScripts, {}))
        runtime.recorder().warn(std::move(warning));
    return std::exchange(waitingThreads, 0);
}

} // namespace mohs
