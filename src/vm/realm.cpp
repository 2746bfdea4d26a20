#include "vm/realm.h"

#include "platform/system.h"
#include "vm/luau_internals.h"
#include "vm/runtime.h"

namespace mohs
{

namespace
{

constexpr int kBindingTag = 1;

struct Binding
{
    HeapObject* owner;
    Realm* realm;
};

} // namespace

Realm::Realm(Runtime& runtime, Schedule& schedule)
    : runtime(runtime)
    , schedule(schedule)
    , owner(schedule.owner)
    , id(static_cast<uint32_t>(runtime.realms.size()))
{
    runtime.realms.push_back(this);
    origins = {0, -schedule.now(), kSimulatedEpoch};
    if (!isSimulated() && runtime.clock.followsRealTime)
        origins = {toTicks(monotonicSeconds()), 0, toTicks(unixSeconds())};
}

void Realm::install(lua_State* L)
{
    Heap::traceUserdata(L, kBindingTag);
}

Realm* Realm::boundTo(lua_State* L)
{
    const auto* binding = static_cast<const Binding*>(internals::lastUpvalueOfRunning(L, kBindingTag));
    return binding ? binding->realm : nullptr;
}

Realm& Realm::ofThread(lua_State* thread)
{
    Runtime& runtime = Runtime::of(thread);
    uint32_t id = ThreadData::of(thread).realmId;
    return id ? *runtime.realms[id] : runtime.home();
}

Realm& Realm::of(lua_State* L)
{
    Realm* bound = boundTo(L);
    return bound ? *bound : ofThread(L);
}

bool Realm::isHome() const
{
    return this == &runtime.home();
}

ThreadData Realm::adopted(ThreadData data) const
{
    if (data.realmId == 0 || runtime.realms[data.realmId] != this)
        data.realmId = id;
    return data;
}

uint32_t Realm::beginRun(lua_State* thread)
{
    ThreadData data = ThreadData::of(thread);
    data.realmId = static_cast<uint32_t>(runtime.realms.size());
    data.giveTo(thread);
    runtime.realms.push_back(this);
    return data.realmId;
}

void Realm::stopRun(uint32_t run)
{
    runtime.stoppedRuns.resize(runtime.realms.size());
    runtime.stoppedRuns[run] = true;
}

void Realm::bind(lua_State* L)
{
    lua_rawcheckstack(L, 1);
    if (binding)
        binding.push(L);
    else
    {
        *static_cast<Binding*>(lua_newuserdatatagged(L, sizeof(Binding), kBindingTag)) = {owner, this};
        binding = Ref(L, -1, owner);
    }
    internals::addUpvalue(L);
}

void Realm::pushScope(lua_State* L)
{
    runtime.environments.pushSharedScope(L);
}

double Realm::reading(size_t kind, double realLead) const
{
    return std::max(toSeconds(origins[kind] + schedule.now()) + realLead, floors[kind]);
}

double Realm::time(lua_State* L, TimeKind kind) const
{
    if (const FakeTimers* fake = runtime.fakeTimersOf(*this))
        return fake->reading(L, kind == TimeKind::Unix ? "unixTime" : "clock");
    return reading(static_cast<size_t>(kind), runtime.clock.realLead(schedule));
}

void Realm::sleep(lua_State* L, double seconds)
{
    const FakeTimers* fake = runtime.fakeTimersOf(*this);
    if (!fake)
    {
        wakeAtFrame(Wakeup::holdRunning(L, owner), seconds, true);
        return;
    }
    lua_pushthread(L);
    fake->schedule(L, lua_gettop(L), seconds, true);
    lua_pop(L, 1);
}

void Realm::delay(lua_State* L, int index, double seconds)
{
    if (const FakeTimers* fake = runtime.fakeTimersOf(*this))
        fake->schedule(L, index, seconds, false);
    else
        wakeAtFrame(Wakeup::hold(L, index, owner), seconds, false);
}

void Realm::wakeAtFrame(const Wakeup& wakeup, double seconds, bool reportsElapsed)
{
    if (&schedule == &runtime.clock.home())
        runtime.clock.catchUp();
    Ticks delay = toTicks(seconds);
    wakeAt(schedule.frameAfter(delay), delay, wakeup, seconds > 0 ? seconds : 0, reportsElapsed);
}

void Realm::wakeExactlyAfter(const Wakeup& wakeup, Ticks delay, bool reportsElapsed)
{
    wakeAt(schedule.now() + delay, delay, wakeup, toSeconds(delay), reportsElapsed);
}

void Realm::wakeAt(Ticks due, Ticks delay, const Wakeup& wakeup, double seconds, bool reportsElapsed)
{
    Wait wait{.seconds = seconds, .reportsElapsed = reportsElapsed};
    if (seconds > 0 && due < kNever)
    {
        wait.realm = this;
        double realLead = runtime.clock.realLead(schedule);
        for (size_t kind = 0; kind < origins.size(); ++kind)
        {
            double start = reading(kind, realLead);
            double end = start + seconds;
            wait.readingsAtEnd[kind] = end - start < seconds ? std::nextafter(end, INFINITY) : end;
        }
    }
    runtime.clock.use(schedule);
    // A spec's own threads outlive the server that it runs on.
    schedule.wakeAt(due, rankFor(schedule.now() + delay), isHome() ? nullptr : this, wakeup, wait);
}

void Realm::endWait(const Wait& wait)
{
    // Real work that was done before the wait began is no part of it.
    if (double realLead = runtime.clock.realLead(schedule); realLead != 0)
    {
        double shortBy = wait.readingsAtEnd[0] - (toSeconds(origins[0] + schedule.now()) + realLead);
        runtime.clock.extendRealLead(std::max(shortBy, 0.0));
    }
    for (size_t kind = 0; kind < floors.size(); ++kind)
        floors[kind] = std::max(floors[kind], wait.readingsAtEnd[kind]);
}

} // namespace mohs
