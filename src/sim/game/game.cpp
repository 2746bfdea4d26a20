#include "sim/game/game.h"

#include "roblox/engine.h"
#include "roblox/members.h"
#include "sim/game/tools.h"

namespace mohs
{

namespace
{

constexpr Ticks kTimeBeforeWarning = 5 * kSecond;

struct ScriptState
{
    /// Zero while it is stopped.
    uint32_t run = 0;
    bool isDue = false;
};

struct StuckScript
{
    std::shared_ptr<const Wakeup> wakeup;
    std::string warning;
};

bool stillWaits(lua_State* L, const Wakeup& wakeup)
{
    return wakeup.thread && isWaiting(L, wakeup.thread);
}

/// The body of a script's first thread. It takes the script.
int runScript(lua_State* L)
{
    Instance& script = *toInstance(L, 1);
    Realm& realm = script.world.realm;
    script.state.get<ScriptState>().run = realm.beginRun(L);
    RobloxEngine::of(L).pushCodeOfScript(L);
    return lua_callyieldable(L, 0, 0);
}

} // namespace

Game::Game(SimulatedRealm& realm)
    : realm(realm)
{
}

bool Game::shouldRun(Instance& script)
{
    if (!script.service() || script.isDestroyed() || script.stored<bool>("Disabled"))
        return false;
    return runsHere(script, script.isA("LocalScript") ? "Legacy" : script.stored<const EnumItem*>("RunContext")->name);
}

void Game::stop(Instance& script)
{
    if (uint32_t run = std::exchange(script.state.get<ScriptState>().run, 0))
        realm.stopRun(run);
}

void Game::review(Instance& script)
{
    if (!shouldRun(script))
        return stop(script);
    auto& state = script.state.get<ScriptState>();
    if (state.run != 0 || std::exchange(state.isDue, true))
        return;
    dueScripts.push_back(&script);
    if (dueScripts.size() > 1)
        return;
    realm.universe.use();
    realm.schedule.after(0, &realm, [this](lua_State* L) { startDueScripts(L); });
}

void Game::startDueScripts(lua_State* L)
{
    std::vector<Instance*> scripts = std::exchange(dueScripts, {});
    realm.shuffle(scripts);
    Heap::Pins pins(realm.runtime.heap);
    for (Instance* script : scripts)
        pins.add(script);
    for (Instance* script : scripts)
    {
        script->state.get<ScriptState>().isDue = false;
        bool isEmpty = (!script->node() || script->node()->file.empty()) && !script->hasChanged(script->type["Source"]);
        if (realm.isDead || isEmpty || !shouldRun(*script))
            continue;
        if (realm.orderSalt)
            realm.universe.note(realm, format("start {}", script->fullName()));
        lua_rawcheckstack(L, 3);
        lua_pushcclosurek(L, runScript, "script", 0, [](lua_State* /*L*/, int /*status*/) { return 0; });
        script->push(L);
        realm.start(L, 1);
        lua_pop(L, 1);
    }
}

void Game::onMoved(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved)
{
    // A script whose own Parent is set to nil runs on.
    for (Instance* each : moved)
        if (each->parent() && each->isA("BaseScript"))
            review(*each);
    if (moved[0]->isA("Tool"))
        onToolMoved(L, *moved[0], oldParent);
}

void Game::onDestroyed(Instance& instance)
{
    if (instance.isA("BaseScript"))
        stop(instance);
}

void Game::onChanged(lua_State* /*L*/, Instance& instance, const Slot& property)
{
    if ((property.name() != "Disabled" && property.name() != "RunContext") || !instance.isA("BaseScript"))
        return;
    stop(instance);
    review(instance);
}

void Game::onEndlessWait(lua_State* L, Instance& parent, std::string_view name, std::shared_ptr<const Wakeup> wakeup)
{
    std::string call = format("{}:WaitForChild(\"{}\")", parent.fullName(), name);
    auto warn = [this, call, line = userLineOf(L), wakeup = std::move(wakeup)](lua_State* running)
    {
        if (!stillWaits(running, *wakeup))
            return;
        realm.runtime.recorder().print(format("Infinite yield possible on '{}' at {}\n", call, line));
        if (Moment* moment = realm.universe.note(realm, format("still waits in {}", call)))
            moment->location = line;
        realm.universe.state.get<std::vector<StuckScript>>().push_back(
            {wakeup, format("a script is stuck at {}, in {}", line, call)}
        );
    };
    realm.schedule.after(kTimeBeforeWarning, &realm, warn);
}

void Game::trace(Heap& heap) const
{
    for (Instance* script : dueScripts)
        heap.mark(script);
}

void Roster::add(Instance& instance)
{
    if (!known.insert(&instance).second)
        return;
    inOrder.push_back(&instance);
    if (inOrder.size() > 2 * sizeAtLastSweep)
        present();
}

const std::vector<Instance*>& Roster::present()
{
    std::erase_if(inOrder, [this](Instance* each) { return !each->service() && known.erase(each) > 0; });
    sizeAtLastSweep = inOrder.size();
    return inOrder;
}

void Roster::trace(Heap& heap) const
{
    for (Instance* each : inOrder)
        heap.mark(each);
}

Instance& selfInGame(lua_State* L, std::string_view className)
{
    Instance& instance = Instance::self(L, className);
    if (!Game::of(instance.world))
        needEngineForMethod(L);
    return instance;
}

void cloneChildren(lua_State* L, Instance& source, Instance& holder)
{
    Heap::Pins pins(holder.world.heap, &holder);
    for (Instance* child : pinnedChildren(pins, source))
        if (Instance* clone = child->clone())
            clone->setParent(L, &holder);
}

Strings takeStuckScripts(lua_State* L, Universe& universe)
{
    Strings warnings;
    if (auto* scripts = universe.state.find<std::vector<StuckScript>>())
        for (StuckScript& script : std::exchange(*scripts, {}))
            if (stillWaits(L, *script.wakeup))
                warnings.push_back(std::move(script.warning));
    return warnings;
}

} // namespace mohs
