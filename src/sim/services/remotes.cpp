#include "sim/services/services.h"

#include "sim/server.h"
#include "vm/roblox/roblox.h"

#include <deque>

namespace mohs
{

namespace
{

/// How many events wait for a first listener. Later ones are dropped.
constexpr size_t kMaxQueued = 256;
constexpr size_t kMaxUnreliableBytes = 1000;

using Delivery = std::function<void(lua_State* L)>;

struct Backlog
{
    std::deque<Delivery> waiting;
};

bool isReliable(const Object& remote)
{
    return remote.className != "UnreliableRemoteEvent";
}

/// Roblox does not state its encoding, and compresses buffers, so this errs on the small side.
size_t leastBytesOf(lua_State* L, int index)
{
    if (lua_type(L, index) == LUA_TSTRING)
        return 1 + static_cast<size_t>(lua_objlen(L, index));
    return lua_type(L, index) == LUA_TNUMBER ? sizeof(double) : 1;
}

/// As `receiver` sees it, or null when it cannot.
const Object* counterpart(const Object& object, Host& receiver)
{
    if (receiver.asServer())
        return &object.host == &receiver ? &object : object.original();
    bool isShared = &object.host == &static_cast<Client&>(receiver).server && object.isWithin(object.host.game());
    return isShared ? receiver.copyOf(object) : nullptr;
}

/// Replaces the values from `first` up with what arrives of them, and returns how many bytes that takes.
size_t transfer(lua_State* L, int first, Host& receiver)
{
    size_t bytes = 0;
    auto pushLeaf = [&](lua_State* running, int index)
    {
        bytes += leastBytesOf(running, index);
        if (const Object* object = Object::at(running, index))
            pushInstance(running, counterpart(*object, receiver));
        else if (lua_isbuffer(running, index))
            pushBuffer(running, bytesOfBuffer(running, index));
        else if (lua_isfunction(running, index) || lua_isthread(running, index))
            lua_pushnil(running);
        else
            lua_pushvalue(running, index);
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
    size_t bytes = transfer(L, firstCopy, isToServer ? static_cast<Host&>(client.server) : client);
    Packet packet{KeptValues::from(L, top + 1), bytes};
    lua_settop(L, top);
    return packet;
}

void runBacklog(Object& remote)
{
    auto run = [&remote](lua_State* L)
    {
        for (const Delivery& delivery : std::exchange(remote.state.get<Backlog>().waiting, {}))
            delivery(L);
    };
    remote.host.universe.clock.after(0, &remote.host, run);
}

void receiveEvent(lua_State* L, Object& remote, const KeptValues& arguments)
{
    Signal& signal = remote.signal(remote.host.asServer() ? "OnServerEvent" : "OnClientEvent");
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
void carry(lua_State* L, Object& remote, Client& client, std::function<void(lua_State*, Object&)> receive)
{
    bool isToServer = !remote.host.asServer();
    Host& receiver = isToServer ? static_cast<Host&>(client.server) : client;
    auto* other = const_cast<Object*>(counterpart(remote, receiver));
    if (!other || client.isDead)
        return;
    client.universe.touch();
    client.universe.note(remote.host, format("remote {}", remote.name), L);
    bool isPaced = isToServer && remote.className != "RemoteFunction";
    client.universe.clock.after(
        client.nextDelay(isToServer, isReliable(remote), isPaced ? client.pace(isReliable(remote)) : 0),
        &client,
        [other, receive = std::move(receive)](lua_State* running) { receive(running, *other); }
    );
}

bool isLost(lua_State* L, const Object& remote, Client& client, size_t bytes)
{
    if (isReliable(remote))
        return false;
    Universe& universe = client.universe;
    if (bytes <= kMaxUnreliableBytes)
        return universe.chaos.strikes(universe.choices.next(format("{} {}", client.name, remote.name)), Mishap::Drop);
    if (Moment* moment = universe.note(remote.host, format("remote {}", remote.name), L))
        moment->detail = format("is dropped: over {} bytes", kMaxUnreliableBytes);
    return true;
}

void sendEvent(lua_State* L, Object& remote, Client& client, int first)
{
    Packet packet = pack(L, first, client, !remote.host.asServer());
    if (client.isDead || isLost(L, remote, client, packet.bytes))
        return packet.arguments.release(L);
    carry(
        L,
        remote,
        client,
        [packet](lua_State* running, Object& other) { receiveEvent(running, other, packet.arguments); }
    );
}

Client& clientOfSelf(lua_State* L, std::string_view className)
{
    Host& host = Object::self(L, className).host;
    if (host.asServer())
        raise(L, format("this member of {} can only be used on a client", className));
    return static_cast<Client&>(host);
}

/// For the player at index 2. Null when they have left.
Client* clientAt(lua_State* L, Server& server)
{
    Object* player = Object::at(L, 2);
    if (!player || player->className != "Player")
        raise(L, "player argument must be a Player object");
    return server.isVisiting(*player) ? &server.clientOf(L, *player) : nullptr;
}

int fireServer(lua_State* L)
{
    Client& client = clientOfSelf(L, "BaseRemoteEvent");
    sendEvent(L, *Object::at(L, 1), client, 2);
    return 0;
}

int fireClient(lua_State* L)
{
    if (Client* client = clientAt(L, Server::ofSelf(L, "BaseRemoteEvent")))
        sendEvent(L, *Object::at(L, 1), *client, 3);
    return 0;
}

int fireAllClients(lua_State* L)
{
    Server& server = Server::ofSelf(L, "BaseRemoteEvent");
    for (Object* player : server.players)
        sendEvent(L, *Object::at(L, 1), server.clientOf(L, *player), 2);
    return 0;
}

void receiveInvocation(lua_State* L, Object& remote, const KeptValues& arguments, const Host::OnEnd& onEnd)
{
    if (!remote.pushCallback(L, remote.host.asServer() ? "OnServerInvoke" : "OnClientInvoke"))
    {
        remote.onCallbackSet = [&remote](lua_State* /*L*/) { runBacklog(remote); };
        remote.state.get<Backlog>().waiting.emplace_back([&remote, arguments, onEnd](lua_State* running)
                                                         { receiveInvocation(running, remote, arguments, onEnd); });
        return;
    }
    arguments.push(L);
    arguments.release(L);
    remote.host.start(L, arguments.count, onEnd);
    lua_pop(L, 1);
}

int invoke(lua_State* L, Client& client, int first)
{
    if (!lua_isyieldable(L))
        return lua_yield(L, 0);
    Object& remote = *Object::at(L, 1);
    Host& sender = remote.host;
    bool isToServer = !sender.asServer();
    KeptValues arguments = pack(L, first, client, isToServer).arguments;
    Scheduler::Wakeup caller = Scheduler::holdRunning(L);
    auto invoker = isToServer ? client.invokers.end() : client.invokers.insert(client.invokers.end(), caller);
    Host::OnEnd relay = Host::relayTo(sender, caller, [&client, isToServer] { return client.nextDelay(!isToServer); });
    auto onEnd = [&client, &sender, invoker, relay](lua_State* thread, bool succeeded)
    {
        if (sender.asServer())
            client.invokers.erase(invoker);
        transfer(thread, Host::kFirstResult, sender);
        return relay(thread, succeeded);
    };
    carry(
        L,
        remote,
        client,
        [arguments, onEnd](lua_State* running, Object& other) { receiveInvocation(running, other, arguments, onEnd); }
    );
    return lua_yield(L, 0);
}

int invokeClient(lua_State* L)
{
    Client* client = clientAt(L, Server::ofSelf(L, "RemoteFunction"));
    if (!client)
        raise(L, Client::kPlayerHasLeft);
    return invoke(L, *client, 3);
}

Class eventClass(std::string_view name)
{
    return {
        .name = name,
        .bases = {"BaseRemoteEvent"},
        .methods = {{"FireServer", fireServer}, {"FireClient", fireClient}, {"FireAllClients", fireAllClients}},
        .signals = {"OnServerEvent", "OnClientEvent"},
        .isWhollyKnown = true,
        .made = Class::Made::AsObject,
    };
}

} // namespace

std::vector<Class> remoteClasses()
{
    return {
        eventClass("RemoteEvent"),
        eventClass("UnreliableRemoteEvent"),
        {.name = "RemoteFunction",
         .methods =
             {{"InvokeServer", [](lua_State* L) { return invoke(L, clientOfSelf(L, "RemoteFunction"), 2); }},
              {"InvokeClient", invokeClient}},
         .callbacks = {"OnServerInvoke", "OnClientInvoke"},
         .isWhollyKnown = true,
         .made = Class::Made::AsObject},
    };
}

} // namespace mohs
