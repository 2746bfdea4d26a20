#include "sim/server.h"

#include "sim/game/game.h"

namespace mohs
{

namespace
{

constexpr Ticks kEventSpacing = kSecond / 500;

} // namespace

Client::Client(Universe& universe, Server& server, Instance& player)
    : SimulatedRealm(universe, format("{} client {}", server.name, userIdOf(player)))
    , server(server)
    , tree(*this, server.tree)
    , player(player)
{
    origins[static_cast<size_t>(TimeKind::Clock)] = kLeastUptime;
    if (Instance* own = tree.view(player))
    {
        own->children();
        tree.make("PlayerScripts").placeUnder(*own);
    }
    if (ServerGame::of(server))
        tree.observer = std::make_unique<ClientGame>(*this);
}

Client& Client::ofSelf(lua_State* L, std::string_view className)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, className);
    if (realm.asServer())
        raise(L, format("{}:{} can only be used on a client", Instance::self(L).type.name(), nameOfRunning(L)));
    return static_cast<Client&>(realm);
}

void Client::trace(Heap& heap)
{
    SimulatedRealm::trace(heap);
    heap.mark(&player);
}

Ticks Client::nextDelay(bool isToServer, bool isReliable, Ticks heldFor)
{
    ChoicePoint point = universe.choices.next(format("{} {}", name, isToServer ? "sends" : "receives"));
    Ticks delay = heldFor + universe.chaos.delay(point, 1, universe.settings.latency);
    if (!isReliable)
        return delay;
    Ticks& last = lastArrivals[isToServer ? 1 : 0];
    last = std::max(last, schedule.now() + delay);
    return last - schedule.now();
}

Ticks Client::pace(bool isReliable)
{
    Ticks& until = pacedUntil[isReliable ? 1 : 0];
    until = std::max(until, schedule.now()) + kEventSpacing;
    // A second's worth may go at once.
    return std::max<Ticks>(until - kSecond - schedule.now(), 0);
}

void Client::disconnect()
{
    isDead = true;
    for (const Wakeup& invoker : std::exchange(invokers, {}))
    {
        auto refuse = [invoker](lua_State* L)
        {
            pushText(L, kPlayerHasLeft);
            answer(L, invoker, std::nullopt);
        };
        schedule.after(0, &server, refuse);
    }
}

} // namespace mohs
