#include "sim/server.h"

namespace mohs
{

namespace
{

constexpr Ticks kEventSpacing = kSecond / 500;

} // namespace

Client::Client(lua_State* L, Universe& universe, Server& server, Object& player)
    : Host(L, universe, format("{} client {}", server.name, userIdOf(player)))
    , server(server)
    , player(player)
{
}

void Client::describeGame(Object& dataModel)
{
    dataModel.properties = server.game().properties;
}

Object& Client::service(std::string_view className)
{
    return bareCopyOf(server.service(className));
}

Object* Client::copyOf(const Instance& source)
{
    const Instance* onServer = source.isLive ? &source : server.copyOf(source);
    return onServer ? Host::copyOf(*onServer) : nullptr;
}

std::vector<const Instance*> Client::childrenToCopy(Object& parent)
{
    Object* original = &parent == &game() ? &server.game() : parent.original();
    if (!original)
        return {};
    original->loadChildren();
    std::vector<const Instance*> children = original->children;
    std::erase_if(children, [&](const Instance* child) { return !sees(*child); });
    return children;
}

bool Client::sees(const Instance& source) const
{
    return !source.parent ||
           (source.parent->className != "ServerStorage" && source.parent->className != "ServerScriptService");
}

Ticks Client::nextDelay(bool isToServer, bool isReliable, Ticks heldFor)
{
    Occasion occasion = universe.choices.next(format("{} {}", name, isToServer ? "sends" : "receives"));
    Ticks delay = heldFor + universe.chaos.delay(occasion, 1, universe.settings.latency);
    if (!isReliable)
        return delay;
    Ticks& last = lastArrivals[isToServer ? 1 : 0];
    last = std::max(last, universe.clock.now() + delay);
    return last - universe.clock.now();
}

Ticks Client::pace(bool isReliable)
{
    Ticks& until = pacedUntil[isReliable ? 1 : 0];
    until = std::max(until, universe.clock.now()) + kEventSpacing;
    // A second's worth may go at once.
    return std::max<Ticks>(until - kSecond - universe.clock.now(), 0);
}

void Client::disconnect()
{
    isDead = true;
    for (const Scheduler::Wakeup& invoker : std::exchange(invokers, {}))
    {
        auto refuse = [invoker](lua_State* L) { pushText(L, kPlayerHasLeft), answer(L, invoker, std::nullopt); };
        universe.clock.after(0, &server, refuse);
    }
}

} // namespace mohs
