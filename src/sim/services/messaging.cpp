#include "sim/services/services.h"

#include "roblox/signal.h"
#include "sim/allowance.h"
#include "sim/call.h"
#include "sim/value_json.h"

#include <cmath>

namespace mohs
{

namespace
{

using Answer = Call::Answer;

constexpr size_t kMaxTopicLength = 80;
constexpr size_t kMaxMessageBytes = 1024;

struct Subscriptions
{
    void trace(Heap& heap) const
    {
        for (const auto& [topic, signal] : byTopic)
            heap.mark(signal);
    }

    std::map<std::string, Signal*> byTopic;
    /// Those with a listener, as of the last look.
    std::vector<Signal*> active;
    Allowance publishes;
    Allowance subscribes;
};

struct Topic
{
    std::vector<std::pair<Server*, Signal*>> receivers;
    Allowance messages;
};

struct Topics
{
    StringMap<Topic> byName;
    Allowance messages;
};

Result<std::string> topicAt(lua_State* L)
{
    std::string_view topic = checkText(L, 2);
    if (topic.empty() || topic.size() > kMaxTopicLength)
        return fail("MessagingService: A topic must have from 1 to {} characters.", kMaxTopicLength);
    return std::string(topic);
}

void holdTo(Call& call, std::function<bool()> isAllowed)
{
    call.gate = [isAllowed = std::move(isAllowed)](const std::shared_ptr<Call>& waiting)
    {
        if (!waiting->universe.settings.limitsRequests || isAllowed())
            waiting->proceed();
        else
            waiting->refuseAsThrottled();
    };
}

/// Each server gets the message by a journey of its own, so no order holds between messages.
void deliver(Call& call, Server& receiver, Signal& signal, const std::string& json)
{
    Universe& universe = call.universe;
    std::string what = format("message {}", call.target.store);
    ChoicePoint point = universe.choices.next(format("{} {}", receiver.name, what));
    bool isDropped = universe.chaos.strikes(point, Mishap::Drop);
    double sent = std::floor(toSeconds(kSimulatedEpoch + universe.schedule.now()));
    auto arrive = [&receiver, &signal, json, what, isDropped, sent](lua_State* L)
    {
        if (Moment* moment = receiver.universe.note(receiver, what, nullptr, isDropped ? "" : json))
        {
            moment->fault = isDropped ? "drop" : "";
            moment->detail = isDropped ? "never arrives" : "receives " + describeValue(json);
        }
        if (isDropped)
            return;
        pushJson(L, Json::Object{{"Sent", sent}});
        pushStored(L, json);
        lua_rawsetfield(L, -2, "Data");
        signal.fire(L, 1, true);
    };
    universe.schedule.after(universe.chaos.delay(point, 1, universe.settings.messagingLatency), &receiver, arrive);
}

Result<Answer> broadcast(Call& call, const std::string& json)
{
    Universe& universe = call.universe;
    auto& topics = universe.state.get<Topics>();
    Topic& topic = topics.byName[call.target.store];
    auto servers = static_cast<double>(universe.liveServers);
    Ticks now = universe.schedule.now();
    if (universe.settings.limitsRequests &&
        !(topic.messages.take(now, 40 + (80 * servers)) && topics.messages.take(now, 400 + (200 * servers))))
        return fail("{}", throttleErrorFor(Service::Messaging, call.target.method));

    call.noteRead(json, "sends");
    std::erase_if(
        topic.receivers, [](const auto& receiver) { return receiver.first->isDead || !receiver.second->hasListeners(); }
    );
    if (call.fault.kind != Fault::Kind::Drop)
        for (auto [receiver, signal] : topic.receivers)
            deliver(call, *receiver, *signal, json);
    return answerNothing();
}

Result<int> publish(lua_State* L)
{
    Server& server = Server::ofSelf(L, "MessagingService");
    MOHS_TRY(std::string topic, topicAt(L));
    luaL_checkany(L, 3);
    Result<std::string> json = encodeValue(L, 3, {.maxBytes = kMaxMessageBytes});
    if (!json)
        return fail("MessagingService: Can't send {}.", json.error().message);
    if (json->size() > kMaxMessageBytes)
        return fail("MessagingService: The message exceeds the limit of 1 kB.");

    std::shared_ptr<Call> call = Call::begin(L, server, {Service::Messaging, method("publish"), topic});
    double perMinute = 600 + (240 * static_cast<double>(server.players.size()));
    holdTo(
        *call,
        [&] { return server.state.get<Subscriptions>().publishes.take(server.universe.schedule.now(), perMinute); }
    );
    return call->run(L, [text = *json](Call& served, lua_State* /*L*/) { return broadcast(served, text); });
}

Result<int> connect(Call& call, lua_State* L)
{
    Server& server = call.server;
    auto& subscriptions = server.state.get<Subscriptions>();
    Signal*& known = subscriptions.byTopic[call.target.store];
    if (!known)
        known = &server.tree.heap.make<Signal>(server, nullptr, "Message");
    Signal& signal = *known;
    if (!signal.hasListeners())
    {
        std::erase_if(subscriptions.active, [](const Signal* other) { return !other->hasListeners(); });
        if (call.universe.settings.limitsRequests && subscriptions.active.size() >= 20 + (8 * server.players.size()))
            return fail("MessagingService: Too many subscriptions.");
        subscriptions.active.push_back(&signal);
        auto& receivers = call.universe.state.get<Topics>().byName[call.target.store].receivers;
        if (std::ranges::find(receivers, std::pair(&server, &signal)) == receivers.end())
            receivers.emplace_back(&server, &signal);
    }
    call.pushKept(L);
    signal.pushConnection(L, signal.connect(L, -1, false));
    return 1;
}

Result<int> subscribe(lua_State* L)
{
    Server& server = Server::ofSelf(L, "MessagingService");
    MOHS_TRY(std::string topic, topicAt(L));
    luaL_checktype(L, 3, LUA_TFUNCTION);
    std::shared_ptr<Call> call = Call::begin(L, server, {Service::Messaging, method("subscribe"), topic});
    call->keep(L, 3);
    holdTo(
        *call, [&] { return server.state.get<Subscriptions>().subscribes.take(server.universe.schedule.now(), 240); }
    );
    return call->run(L, serveWith(connect));
}

} // namespace

void addMessaging(Behaviours& all)
{
    all.push_back({
        .className = "MessagingService",
        .methods = {{"PublishAsync", serviceMethod<publish>}, {"SubscribeAsync", serviceMethod<subscribe>}},
    });
}

} // namespace mohs
