#include "sim/game/game.h"

#include "platform/scoped_value.h"
#include "sim/game/characters.h"

namespace mohs
{

namespace
{

/// One seed in this many lets a given remote overtake.
constexpr int64_t kOvertakingOdds = 4;

bool isInReplicatedFirst(const Instance* instance)
{
    return instance->service()->type.name() == "ReplicatedFirst";
}

} // namespace

ClientGame::ClientGame(Client& client)
    : Game(client)
    , client(client)
{
    client.defersSignals = client.server.defersSignals;
    client.tree.startLagging(client.player, [this] { return openPacket(); });
    if (std::ranges::any_of(ServerGame::of(client.server)->scripts.present(), isInReplicatedFirst))
        client.tree.holdBackServices();

    client.universe.use();
    Ticks untilFirst = client.nextDelay(false);
    client.schedule.after(untilFirst, &client, [this](lua_State* /*L*/) { startFirstScripts(); });
    Ticks untilLoaded = client.nextDelay(false, true, untilFirst);
    client.schedule.after(untilLoaded, &client, [this](lua_State* L) { finishLoading(L); });
    loadedAt = client.schedule.now() + untilLoaded;
}

uint64_t ClientGame::openPacket()
{
    if (packetSentAt == client.schedule.now())
        return packet;
    packetSentAt = client.schedule.now();
    auto receive = [this, number = ++packet](lua_State* L)
    {
        // Without latency, a packet arrives in the moment that it was sent.
        if (number == packet)
            packetSentAt.reset();
        client.tree.receive(L, number);
    };
    client.universe.use();
    client.schedule.after(client.nextDelay(false), &client, receive);
    return packet;
}

void ClientGame::sendRemote(const std::function<void()>& send)
{
    bool isOpen = std::exchange(packetSentAt, std::nullopt) == client.schedule.now();
    send();
    Universe& universe = client.universe;
    auto draw = [](RandomStream& random) { return random.below(kOvertakingOdds) == 0; };
    if (isOpen && universe.log->isSeeded &&
        universe.choices.decide(universe.choices.next(client.name + " remote"), "overtakes", 1, draw))
        client.tree.postponeValues(packet);
}

void ClientGame::reviewServersScripts(bool isFirst)
{
    for (Instance* script : ServerGame::of(client.server)->scripts.present())
    {
        bool mayRun = isInReplicatedFirst(script) ||
                      (!isFirst && (script->isWithin(client.player) ||
                                    script->stored<const EnumItem*>("RunContext")->name == "Client"));
        if (Instance* copy = mayRun ? client.tree.view(*script) : nullptr)
            review(*copy);
    }
}

void ClientGame::startFirstScripts()
{
    hasFirstScripts = true;
    reviewServersScripts(true);
}

void ClientGame::finishLoading(lua_State* L)
{
    World& tree = client.tree;
    startDueScripts(L);
    client.tree.finishLoading(L);
    hasLoaded = true;
    tree.game().fire(L, "Loaded", {});

    reviewServersScripts(false);
    if (Instance* own = character())
        onNewCharacter(L, *own);
    Instance* holder = childOfClass(*tree.view(client.player), "PlayerScripts");
    // StarterCharacterScripts is one too, by inheritance.
    for (Instance& source : tree.service("StarterPlayer").children())
        if (holder && source.type.name() == "StarterPlayerScripts")
            return cloneChildren(L, source, *holder);
}

Instance* ClientGame::character()
{
    Instance& player = *client.tree.view(client.player);
    Instance* original = instanceIn(*player.stored(player.type["Character"]));
    return original ? client.tree.view(*original) : nullptr;
}

bool ClientGame::runsHere(Instance& script, std::string_view context)
{
    if (context != "Client" && !script.isA("LocalScript"))
        return false;
    if (isInReplicatedFirst(&script))
        return hasFirstScripts;
    if (context == "Client" || !hasLoaded)
        return hasLoaded;
    if (const Instance* own = character(); own && script.isWithin(*own))
        return true;
    return script.isWithin(*client.tree.view(client.player)) &&
           (holderOfClass(script, "PlayerScripts") || holderOfClass(script, "PlayerGui") ||
            holderOfClass(script, "Backpack"));
}

void ClientGame::onNewCharacter(lua_State* L, Instance& own)
{
    for (Instance* each : own.subtree())
        if (each->isA("BaseScript"))
            review(*each);
    Instance* gui = childOfClass(*client.tree.view(client.player), "PlayerGui");
    if (!std::exchange(hasSpawned, true) || !gui)
        return;
    // The server resets those that it knows of.
    Heap::Pins pins(client.tree.heap);
    for (Instance* child : pinnedChildren(pins, *gui))
        if (!child->original() && resetsOnSpawn(*child))
            child->destroy(L);
}

void ClientGame::tellServer(Instance& copy, Instance* other, std::function<void(lua_State*, Instance&)> change)
{
    World& tree = client.server.tree;
    std::shared_ptr<Instance> original = tree.hold(*copy.original());
    auto apply = [this, original, held = other ? tree.hold(*other) : nullptr, change = std::move(change)](lua_State* L)
    {
        ScopedValue<const Instance*> own(client.tree.echo, original.get());
        if (!original->isDestroyed())
            change(L, *original);
    };
    client.universe.use();
    client.schedule.after(client.nextDelay(true), &client, apply);
}

void ClientGame::onMoved(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved)
{
    Instance& top = *moved[0];
    auto isOwn = [this](const Instance* holder)
    {
        return holder && holder->original() &&
               (holder == character() || (holder->isA("Backpack") && holder->original()->parent() == &client.player));
    };
    if (top.isA("Tool") && top.original() && client.tree.receiver != &top && isOwn(oldParent) && isOwn(top.parent()))
    {
        auto move = [&player = client.player, holder = top.parent()->original()](lua_State* running, Instance& tool)
        {
            // The server may have taken it away meanwhile.
            auto isPlayers = [&](const Instance* each)
            { return each && (each->parent() == &player || each == instanceIn(player.get(running, "Character"))); };
            if (isPlayers(tool.parent()) && isPlayers(holder))
                tool.setParent(running, holder);
        };
        tellServer(top, top.parent()->original(), move);
    }
    Game::onMoved(L, oldParent, moved);
}

void ClientGame::onChanged(lua_State* L, Instance& instance, const Slot& property)
{
    Game::onChanged(L, instance, property);
    if (property.name() == "Character" && instance.original() == &client.player && hasLoaded && character())
        onNewCharacter(L, *character());

    bool isPlace = property.name() == "CFrame" && instance.name() == "HumanoidRootPart";
    bool isDeath = property.name() == "Health" && instance.isA("Humanoid") && instance.stored<double>("Health") == 0;
    if ((!isPlace && !isDeath) || client.tree.receiver == &instance || !instance.original())
        return;
    if (instance.parent() && instance.parent() == character())
        tellServer(
            instance,
            nullptr,
            [&property, value = *instance.stored(property)](lua_State* running, Instance& original)
            { original.set(running, property, value); }
        );
}

} // namespace mohs
