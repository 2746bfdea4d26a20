#include "sim/call.h"

namespace mohs
{

namespace
{

using Kind = Fault::Kind;

constexpr int64_t kLongestStallMs = 60000;
constexpr int64_t kLatestEndMs = 20000;

/// Mostly while the call is under way, and otherwise some time after it.
int64_t drawEndMs(RandomStream& random)
{
    constexpr std::array<uint64_t, 4> kSpansMs = {100, 300, 2000, kLatestEndMs};
    return 1 + static_cast<int64_t>(random.below(kSpansMs[random.below(kSpansMs.size())]));
}

} // namespace

Call::Answer answerNothing()
{
    return [](Call& /*call*/, lua_State* /*L*/) { return 0; };
}

Call::Serve serveWith(Call::Answer answer)
{
    return [answer = std::move(answer)](Call& call, lua_State* /*L*/) -> Result<Call::Answer>
    {
        call.note("");
        return answer;
    };
}

Call::Call(lua_State* L, Server& server, Target givenTarget)
    : server(server)
    , universe(server.universe)
    , target(std::move(givenTarget))
    , what(target.method.api)
{
    if (!target.store.empty())
        what.append(" ").append(target.store);
    if (!target.key.empty())
        what.append("/").append(target.key);
    if (!server.isDead)
        fault = server.faults.take(L, target);
    universe.use();
}

std::shared_ptr<Call> Call::begin(lua_State* L, Server& server, Target target)
{
    if (!lua_isyieldable(L))
        lua_yield(L, 0);
    auto call = std::make_shared<Call>(L, server, std::move(target));
    call->caller = Wakeup::holdRunning(L, server.owner);
    if (server.universe.log->history.keepsMoments)
        call->location = userLineOf(L, true);
    return call;
}

void Call::makeUnattended(lua_State* L, Server& server, Target target, Serve serve, std::function<void()> onEnd)
{
    auto call = std::make_shared<Call>(L, server, std::move(target));
    call->onEnd = std::move(onEnd);
    call->launch(std::move(serve));
}

int Call::run(lua_State* L, Serve serve)
{
    if (!server.isDead)
        launch(std::move(serve));
    return lua_yield(L, 0);
}

int Call::answerAtOnce(lua_State* L, Answer answer)
{
    point = universe.choices.next(format("{} {}", server.name, what));
    reply(std::move(answer), universe.schedule.frameAfter(0) - universe.schedule.now());
    return lua_yield(L, 0);
}

void Call::launch(Serve serve)
{
    point = universe.choices.next(format("{} {}", server.name, what));
    drawEnds();
    if (fault.kind == Kind::None)
        fault = drawFault();

    first = std::move(serve);
    if (fault.kind == Kind::Throttle)
        refuseAsThrottled();
    else if (gate)
        std::exchange(gate, {})(shared_from_this());
    else
        proceed();
}

/// A crash or a shutdown is timed from a call, since that is when one does harm.
void Call::drawEnds()
{
    for (Mishap mishap : {Mishap::Crash, Mishap::Shutdown})
    {
        auto end = [&stricken = server, mishap](lua_State* L)
        {
            if (stricken.universe.chaos.isCalm() || (mishap == Mishap::Shutdown && stricken.isClosing))
                return;
            if (mishap == Mishap::Crash)
                return stricken.crash(nullptr);
            if (Moment* moment = stricken.universe.note(stricken, "shutdown"))
                moment->fault = "shutdown";
            stricken.shutDown(L, "RobloxMaintenance");
        };
        if (int64_t milliseconds = universe.chaos.strike(point, mishap, kLatestEndMs, drawEndMs))
            universe.schedule.after((milliseconds - 1) * kMillisecond, &server, end);
    }
}

Fault Call::drawFault()
{
    Chaos& chaos = universe.chaos;
    bool isStore = isDataStore(target.service) || isMemoryStore(target.service);
    auto drawStall = [](RandomStream& random) { return 1 + random.below(kLongestStallMs); };
    if (target.service == Service::Messaging && chaos.strikes(point, Mishap::MessagingError))
        return {Kind::Error, "InternalServerError"};
    if (isStore && chaos.strikes(point, Mishap::Throttle))
        return {Kind::Throttle};

    // An update can fail at its read or at its write.
    int64_t steps = target.method.name == "update" ? 2 : 1;
    auto drawStep = [&](RandomStream& random) { return 1 + random.below(static_cast<uint64_t>(steps)); };
    std::string code = isDataStore(target.service) ? "502" : "InternalError";
    if (int64_t step = target.service == Service::Messaging ? 0 : chaos.strike(point, Mishap::Error, steps, drawStep))
        return {step == 1 ? Kind::Error : Kind::LateError, code};

    const std::array<std::string, 3> codes = {"501", "502", target.service == Service::DataStore ? "504" : "505"};
    auto drawCode = [&](RandomStream& random) { return 1 + random.below(codes.size()); };
    if (int64_t number = isStore && target.method.writes ? chaos.strike(point, Mishap::Landed, 3, drawCode) : 0)
        return {Kind::Landed, isDataStore(target.service) ? codes[static_cast<size_t>(number - 1)] : code};
    if (int64_t milliseconds = chaos.strike(point, Mishap::Latency, kLongestStallMs, drawStall))
        return {.kind = Kind::Latency, .latency = milliseconds * kMillisecond};
    return {};
}

void Call::proceed()
{
    send(std::exchange(first, {}), fault.latency);
}

void Call::refuse(std::string error)
{
    noteError(error);
    reply(tl::unexpected(Error{std::move(error)}), nextLeg());
}

void Call::refuseAsThrottled()
{
    refuse(throttleErrorFor(target.service, target.method));
}

Ticks Call::nextLeg()
{
    return universe.chaos.delay(point, ++legs, universe.settings.latency);
}

void Call::send(Serve serve, Ticks pause)
{
    auto travel = [self = shared_from_this(), serve = std::move(serve)](lua_State* L) { self->arrive(L, serve); };
    if (!server.isDead)
        universe.schedule.after(pause + nextLeg(), nullptr, std::move(travel));
}

void Call::arrive(lua_State* L, const Serve& serve)
{
    // A request that was under way when its server stopped may still land.
    if (server.isDead && universe.chaos.vary(point, "lost with its server", 2))
        return note("lost with its server");

    ++arrivals;
    if (fault.kind == Kind::ForeignWrite && arrivals == (fault.forcesRerun ? 2 : 1))
        writeFirst(L);
    if ((fault.kind == Kind::Error && arrivals == 1) || (fault.kind == Kind::LateError && arrivals == 2))
        return refuse(errorFor(fault.code));

    Result<Answer> answer = serve(*this, L);
    if (!answer)
        return refuse(answer.error().message);
    reply(std::move(answer), nextLeg());
}

void Call::writeFirst(lua_State* L)
{
    auto rewrite = [&](lua_State* running)
    {
        fault.rewrite.push(running);
        lua_insert(running, -2);
        lua_State* thread = universe.director.runAtOnce(running, 1);
        if (lua_status(thread) != LUA_OK)
        {
            Runtime::of(running).scheduler.onError(thread, running);
            return false;
        }
        lua_settop(thread, 1);
        lua_xmove(thread, running, 1);
        return true;
    };
    isForeign = true;
    writeAsAnother(*this, L, rewrite);
    isForeign = false;
}

void Call::reply(Result<Answer> answer, Ticks delay)
{
    auto travel = [self = shared_from_this(), answer = std::move(answer)](lua_State* L)
    {
        // The server learns nothing of a write that it is told has failed, so its cache does not either.
        bool isMisreported = answer && self->fault.kind == Kind::Landed;
        Result<int> results = 0;
        if (!isMisreported || !self->hasWritten)
            results = answer.and_then([&](const Answer& step) { return step(*self, L); });
        if (results && *results == kGoesOn)
            return;
        self->finish(L, isMisreported && results ? tl::unexpected(Error{errorFor(self->fault.code)}) : results);
    };
    universe.schedule.after(delay, &server, std::move(travel));
}

void Call::finish(lua_State* L, const Result<int>& results)
{
    kept.release(L);
    if (onEnd)
        onEnd();
    if (!caller.thread || server.isDead)
        return;
    if (!results)
        pushText(L, results.error().message);
    SimulatedRealm::answer(L, caller, results ? std::optional(*results) : std::nullopt);
}

Moment* Call::addMoment(std::string_view value, bool showsFault)
{
    Moment* moment = universe.note(server, isForeign ? "another server writes" : what, nullptr, value);
    if (moment)
        moment->location = location;
    if (moment && showsFault && (isForeign || fault.kind != Kind::ForeignWrite) && !std::exchange(hasShownFault, true))
        moment->fault = fault.describe();
    return moment;
}

void Call::note(std::string_view detail)
{
    if (Moment* moment = addMoment(detail, fault.kind == Kind::Latency || fault.kind == Kind::Drop))
        moment->detail = detail;
}

void Call::noteError(std::string_view error)
{
    if (Moment* moment = addMoment(error, true))
        moment->detail = format("fails with {}", error.substr(0, error.find(':')));
}

void Call::noteRead(std::string_view value, std::string_view prefix)
{
    if (Moment* moment = addMoment(value, fault.kind == Kind::Latency || fault.kind == Kind::Drop))
        moment->detail = format("{} {}", prefix, describeValue(value));
}

void Call::noteWrite(lua_State* L, std::string_view before, std::string_view after)
{
    hasWritten |= !isForeign;
    if (Moment* moment = addMoment(after, true))
    {
        moment->detail = describeChange(before, after);
        moment->isWrite = true;
    }
    universe.checkInvariants(L);
}

} // namespace mohs
