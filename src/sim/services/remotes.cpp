#include "sim/services/remotes.h"

#include "roblox/needs_engine.h"
#include "roblox/signal.h"
#include "roblox/transfer_copy.h"
#include "sim/game/game.h"
#include "sim/services/services.h"

#include <deque>

namespace mohs
{

namespace
{

/// How many events wait for a first listener. Later ones are dropped.
constexpr size_t kMaxQueued = 256;
constexpr size_t kMaxUnreliableBytes = 1000;
constexpr size_t kMostSampleCalls = 8;

using Delivery = std::function<void(lua_State* L)>;

struct Backlog
{
    std::deque<Delivery> waiting;
};

bool isReliable(const Instance& remote)
{
    return remote.type.name() != "UnreliableRemoteEvent";
}

/// Roblox does not state its encoding, and compresses buffers, so this errs on the small side.
size_t leastBytesOf(lua_State* L, int index)
{
    if (lua_type(L, index) == LUA_TSTRING)
        return 1 + static_cast<size_t>(lua_objlen(L, index));
    return lua_type(L, index) == LUA_TNUMBER ? sizeof(double) : 1;
}

/// As `receiver` sees it, or null when it cannot.
Instance* counterpart(Instance& instance, SimulatedRealm& receiver)
{
    if (receiver.asServer())
        return &instance.world == receiver.world ? &instance : instance.original();
    Replica& tree = static_cast<Client&>(receiver).tree;
    return tree.sees(instance) ? tree.view(instance) : nullptr;
}

/// False for the engine's objects that no replicated property holds. The reference does not say what arrives of them.
bool isKnownToTravel(lua_State* L, int index)
{
    int tag = lua_userdatatag(L, index);
    switch (Type type = typeOfTag(tag))
    {
    case Type::Unknown:
        return tag != SignalTag && tag != ConnectionTag && tag != RandomTag;
    case Type::EnumItem:
        return true;
    case Type::DockWidgetPluginGuiInfo:
    case Type::FloatCurveKey:
    case Type::Path2DControlPoint:
    case Type::RotationCurveKey:
    case Type::TweenInfo:
        return false;
    default:
        return isPlainBytes(type);
    }
}

/// Replaces the values from `first` up with what arrives of them, and returns how many bytes that takes.
size_t transfer(lua_State* L, int first, SimulatedRealm& receiver)
{
    size_t bytes = 0;
    auto pushLeaf = [&](lua_State* running, int index)
    {
        bytes += leastBytesOf(running, index);
        if (Instance* instance = toInstance(running, index); instance && instance->world.isSimulated())
            pushInstance(running, counterpart(*instance, receiver));
        else if (lua_isbuffer(running, index))
            pushBuffer(running, bytesOfBuffer(running, index));
        else if (lua_isfunction(running, index) || lua_isthread(running, index))
            lua_pushnil(running);
        else if (isKnownToTravel(running, index))
            pushUnshared(running, index);
        else
            needEngine(running, format("sending {} values through a remote", luaL_typename(running, index)));
    };
    for (int index = first; index <= lua_gettop(L); ++index)
    {
        pushTransferCopy(L, index, pushLeaf);
        lua_replace(L, index);
    }
    return bytes;
}

struct Packet
{
    KeptValues arguments;
    size_t bytes;
};

/// Copies the arguments from `first` up for the other side, which on a server gets the player before them.
Packet pack(lua_State* L, int first, Client& client, bool isToServer)
{
    int top = lua_gettop(L);
    lua_rawcheckstack(L, top + 1);
    if (isToServer)
        client.player.push(L);
    int firstCopy = lua_gettop(L) + 1;
    for (int index = first; index <= top; ++index)
        lua_pushvalue(L, index);
    size_t bytes = transfer(L, firstCopy, isToServer ? static_cast<SimulatedRealm&>(client.server) : client);
    Packet packet{KeptValues::from(L, top + 1, client.owner), bytes};
    lua_settop(L, top);
    return packet;
}

void runBacklog(Instance& remote)
{
    auto run = [held = remote.world.hold(remote)](lua_State* L)
    {
        for (const Delivery& delivery : std::exchange(held->state.get<Backlog>().waiting, {}))
            delivery(L);
    };
    remote.world.realm.schedule.after(0, &remote.world.realm, run);
}

void receiveEvent(lua_State* L, Instance& remote, const KeptValues& arguments)
{
    Signal& signal = remote.signal(SimulatedRealm::of(remote).asServer() ? "OnServerEvent" : "OnClientEvent");
    std::deque<Delivery>& waiting = remote.state.get<Backlog>().waiting;
    if (signal.hasListeners() && waiting.empty())
    {
        arguments.push(L);
        signal.fire(L, arguments.count, true);
    }
    else if (isReliable(remote) && waiting.size() < kMaxQueued)
    {
        signal.onConnect = [&remote](lua_State* /*L*/) { runBacklog(remote); };
        waiting.emplace_back([&remote, arguments](lua_State* running) { receiveEvent(running, remote, arguments); });
        return;
    }
    arguments.release(L);
}

/// Carries something over the client's connection, which ends when the player leaves.
void carry(lua_State* L, Instance& remote, Client& client, std::function<void(lua_State*, Instance&)> receive)
{
    bool isToServer = !SimulatedRealm::of(remote).asServer();
    SimulatedRealm& receiver = isToServer ? static_cast<SimulatedRealm&>(client.server) : client;
    Instance* other = counterpart(remote, receiver);
    if (!other || client.isDead)
        return;
    client.universe.use();
    client.universe.note(SimulatedRealm::of(remote), format("remote {}", remote.name()), L);
    bool isPaced = isToServer && remote.type.name() != "RemoteFunction";
    auto send = [&]
    {
        client.universe.schedule.after(
            client.nextDelay(isToServer, isReliable(remote), isPaced ? client.pace(isReliable(remote)) : 0),
            &client,
            [held = other->world.hold(*other), receive = std::move(receive)](lua_State* running)
            { receive(running, *held); }
        );
    };
    if (Game* game = Game::of(client.tree); game && !isToServer && isReliable(remote))
        static_cast<ClientGame*>(game)->sendRemote(send);
    else
        send();
}

/// Keeps a copy of a client's arguments, from index 2 up, for `client:fuzz` to vary.
void keepSample(lua_State* L, Client& client)
{
    Instance* remote = client.universe.log->isSeeded ? toInstance(L, 1)->original() : nullptr;
    if (!remote || remote->state.get<SampleCalls>().calls.size() == kMostSampleCalls)
        return;
    int top = lua_gettop(L);
    lua_rawcheckstack(L, top);
    for (int index = 2; index <= top; ++index)
        lua_pushvalue(L, index);
    transfer(L, top + 1, client.server);
    remote->state.get<SampleCalls>().calls.push_back(KeptValues::from(L, top + 1, remote));
    lua_settop(L, top);
}

bool isLost(lua_State* L, const Instance& remote, Client& client, size_t bytes)
{
    if (isReliable(remote))
        return false;
    Universe& universe = client.universe;
    if (bytes <= kMaxUnreliableBytes)
        return universe.chaos.strikes(universe.choices.next(format("{} {}", client.name, remote.name())), Mishap::Drop);
    if (Moment* moment = universe.note(SimulatedRealm::of(remote), format("remote {}", remote.name()), L))
        moment->detail = format("is dropped: over {} bytes", kMaxUnreliableBytes);
    return true;
}

void sendEvent(lua_State* L, Instance& remote, Client& client, int first)
{
    Packet packet = pack(L, first, client, !SimulatedRealm::of(remote).asServer());
    if (client.isDead || isLost(L, remote, client, packet.bytes))
        return packet.arguments.release(L);
    carry(
        L,
        remote,
        client,
        [packet](lua_State* running, Instance& other) { receiveEvent(running, other, packet.arguments); }
    );
}

/// For the player at index 2. Null when they have left.
Client* clientAt(lua_State* L, Server& server)
{
    Instance* player = toInstance(L, 2);
    if (!player || !player->isA("Player"))
        raise(L, "player argument must be a Player object");
    return server.isVisiting(*player) ? &server.clientOf(*player) : nullptr;
}

int fireServer(lua_State* L)
{
    Client& client = Client::ofSelf(L, "BaseRemoteEvent");
    keepSample(L, client);
    sendEvent(L, *toInstance(L, 1), client, 2);
    return 0;
}

int fireClient(lua_State* L)
{
    if (Client* client = clientAt(L, Server::ofSelf(L, "BaseRemoteEvent")))
        sendEvent(L, *toInstance(L, 1), *client, 3);
    return 0;
}

int fireAllClients(lua_State* L)
{
    Server& server = Server::ofSelf(L, "BaseRemoteEvent");
    for (Instance* player : server.players)
        sendEvent(L, *toInstance(L, 1), server.clientOf(*player), 2);
    return 0;
}

void receiveInvocation(lua_State* L, Instance& remote, const KeptValues& arguments, const SimulatedRealm::OnEnd& onEnd)
{
    if (!remote.pushFunction(
            L, remote.type[SimulatedRealm::of(remote).asServer() ? "OnServerInvoke" : "OnClientInvoke"]
        ))
    {
        remote.whenCallbackIsSet([&remote](lua_State* /*L*/) { runBacklog(remote); });
        remote.state.get<Backlog>().waiting.emplace_back([&remote, arguments, onEnd](lua_State* running)
                                                         { receiveInvocation(running, remote, arguments, onEnd); });
        return;
    }
    arguments.push(L);
    arguments.release(L);
    SimulatedRealm::of(remote).start(L, arguments.count, onEnd);
    lua_pop(L, 1);
}

int invoke(lua_State* L, Client& client, int first)
{
    if (!lua_isyieldable(L))
        return lua_yield(L, 0);
    Instance& remote = *toInstance(L, 1);
    SimulatedRealm& sender = SimulatedRealm::of(remote);
    bool isToServer = !sender.asServer();
    KeptValues arguments = pack(L, first, client, isToServer).arguments;
    Wakeup caller = Wakeup::holdRunning(L, client.owner);
    auto invoker = isToServer ? client.invokers.end() : client.invokers.insert(client.invokers.end(), caller);
    SimulatedRealm::OnEnd relay =
        SimulatedRealm::relayTo(sender, caller, [&client, isToServer] { return client.nextDelay(!isToServer); });
    auto onEnd = [&client, &sender, invoker, relay](lua_State* thread, bool succeeded)
    {
        if (sender.asServer())
            client.invokers.erase(invoker);
        transfer(thread, SimulatedRealm::kFirstResult, sender);
        return relay(thread, succeeded);
    };
    carry(
        L,
        remote,
        client,
        [arguments, onEnd](lua_State* running, Instance& other) { receiveInvocation(running, other, arguments, onEnd); }
    );
    return lua_yield(L, 0);
}

int invokeServer(lua_State* L)
{
    Client& client = Client::ofSelf(L, "RemoteFunction");
    keepSample(L, client);
    return invoke(L, client, 2);
}

int invokeClient(lua_State* L)
{
    Client* client = clientAt(L, Server::ofSelf(L, "RemoteFunction"));
    if (!client)
        raise(L, Client::kPlayerHasLeft);
    return invoke(L, *client, 3);
}

template<Side Listener>
void allowOnlyOn(lua_State* /*L*/, Instance& remote, Signal& signal)
{
    if (remote.world.side != Listener)
        signal.onConnect = [&signal](lua_State* L)
        {
            raise(
                L, format("{} can only be used on a {}", signal.name, Listener == Side::Server ? "server" : "client")
            );
        };
}

} // namespace

void receiveForged(lua_State* L, Instance& remote, Client& client, int first)
{
    struct Excuse
    {
        lua_State* thread;
        ThreadData old = ThreadData::of(thread);
        ~Excuse() { old.giveTo(thread); }
    } excuse{L};
    ThreadData{excuse.old.caseIndex, excuse.old.realmId, 1}.giveTo(L);

    client.player.push(L);
    lua_insert(L, first);
    int count = lua_gettop(L) - first + 1;
    if (!remote.isA("RemoteFunction"))
        remote.signal("OnServerEvent").fire(L, count, true);
    else if (remote.pushFunction(L, remote.type["OnServerInvoke"]))
    {
        lua_insert(L, first);
        client.server.start(L, count);
    }
    lua_settop(L, first - 1);
}

void addRemotes(Behaviours& all)
{
    for (std::string_view className : {"RemoteEvent", "UnreliableRemoteEvent"})
        all.push_back({
            .className = className,
            .methods = {{"FireServer", fireServer}, {"FireClient", fireClient}, {"FireAllClients", fireAllClients}},
            .events = {{"OnServerEvent", allowOnlyOn<Side::Server>}, {"OnClientEvent", allowOnlyOn<Side::Client>}},
        });
    all.push_back({
        .className = "RemoteFunction",
        .methods = {{"InvokeServer", invokeServer}, {"InvokeClient", invokeClient}},
    });
}

} // namespace mohs
