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

using Delivery = std::function<void(lua_State* L)>;

struct Backlog
{
    std::deque<Delivery> waiting;
};

/// As `receiver` sees it, or null when it cannot.
const Object* counterpart(const Object& object, Host& receiver)
{
    if (receiver.asServer())
        return &object.host == &receiver ? &object : object.original();
    bool isShared = &object.host == &static_cast<Client&>(receiver).server && object.isWithin(object.host.game());
    return isShared ? receiver.copyOf(object) : nullptr;
}

/// Replaces the values from `first` up with what arrives of them.
void transfer(lua_State* L, int first, Host& receiver)
{
    auto pushLeaf = [&](lua_State* running, int index)
    {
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
}

/// Copies the arguments from `first` up for the other side, which on a server gets the player before them.
KeptValues pack(lua_State* L, int first, Client& client, bool isToServer)
{
    int top = lua_gettop(L);
    lua_rawcheckstack(L, top + 1);
    if (isToServer)
        client.player.push(L);
    for (int index = first; index <= top; ++index)
        lua_pushvalue(L, index);
    transfer(L, top + 1, isToServer ? static_cast<Host&>(client.server) : client);
    KeptValues packed = KeptValues::from(L, top + 1);
    lua_settop(L, top);
    return packed;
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
    else if (waiting.size() < kMaxQueued)
    {
        signal.onConnect = [&remote](lua_State* /*L*/) { runBacklog(remote); };
        waiting.emplace_back([&remote, arguments](lua_State* running) { receiveEvent(running, remote, arguments); });
        return;
    }
    arguments.release(L);
}

/// Carries something over the client's connection, which ends when the player leaves.
void carry(
    lua_State* L, Object& remote, Client& client, bool isToServer, std::function<void(lua_State*, Object&)> receive
)
{
    Host& receiver = isToServer ? static_cast<Host&>(client.server) : client;
    auto* other = const_cast<Object*>(counterpart(remote, receiver));
    if (!other || client.isDead)
        return;
    client.universe.touch();
    client.universe.note(remote.host, format("remote {}", remote.name), L);
    client.universe.clock.after(
        client.nextDelay(isToServer),
        &client,
        [other, receive = std::move(receive)](lua_State* running) { receive(running, *other); }
    );
}

void sendEvent(lua_State* L, Object& remote, Client& client, int first)
{
    bool isToServer = !remote.host.asServer();
    Universe& universe = client.universe;
    KeptValues arguments = pack(L, first, client, isToServer);
    bool isLost =
        remote.className == "UnreliableRemoteEvent" &&
        universe.chaos.strikes(universe.choices.next(format("{} {}", client.name, remote.name)), Mishap::Drop);
    if (isLost || client.isDead)
        arguments.release(L);
    else
        carry(
            L,
            remote,
            client,
            isToServer,
            [arguments](lua_State* running, Object& other) { receiveEvent(running, other, arguments); }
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
    KeptValues arguments = pack(L, first, client, isToServer);
    Host::OnEnd relay = Host::relayTo(
        sender, Scheduler::holdRunning(L), [&client, isToServer] { return client.nextDelay(!isToServer); }
    );
    auto onEnd = [&sender, relay](lua_State* thread, bool succeeded)
    { return transfer(thread, Host::kFirstResult, sender), relay(thread, succeeded); };
    carry(
        L,
        remote,
        client,
        isToServer,
        [arguments, onEnd](lua_State* running, Object& other) { receiveInvocation(running, other, arguments, onEnd); }
    );
    return lua_yield(L, 0);
}

int invokeClient(lua_State* L)
{
    Client* client = clientAt(L, Server::ofSelf(L, "RemoteFunction"));
    if (!client)
        raise(L, "the player has left the game");
    return invoke(L, *client, 3);
}

Class eventClass(std::string_view name)
{
    return {
        .name = name,
        .base = "BaseRemoteEvent",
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
