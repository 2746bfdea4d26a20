#include "sim/universe.h"

#include "platform/scoped_value.h"
#include "vm/thread_errors.h"

namespace mohs
{

Universe::Universe(Simulator& simulator, std::shared_ptr<RunLog> givenLog)
    : simulator(simulator)
    , log(std::move(givenLog))
    , choices(log->choices)
    , chaos(choices, log->isSeeded)
    , schedule(simulator.runtime.scheduler, this)
    , director(addRealm<SimulatedRealm>("test"))
{
}

uint64_t Universe::nextSeed()
{
    return RandomStream::mix(RandomStream::mix(choices.seed, 0), ++seedsGiven);
}

void Universe::trace(Heap& heap)
{
    state.trace(heap);
    for (const auto& realm : realms)
        realm->trace(heap);
}

void Universe::onCollected(lua_State* L)
{
    simulator.forget(L, *this);
}

size_t Universe::countNewlyWaiting(lua_State* L)
{
    std::vector<lua_State*> threads = simulator.runtime.heap.threadsOf(L, *this);
    std::ranges::sort(threads);
    auto last = std::unique(threads.begin(), threads.end());
    auto waits = [L](lua_State* thread) { return isWaiting(L, thread); };
    auto count = static_cast<size_t>(std::count_if(threads.begin(), last, waits));
    if (schedule.frameListeners)
        count += schedule.frameListeners->countWaiting(L);
    return count - std::min(count, std::exchange(countedThreads, count));
}

Universe::Ending Universe::drive(lua_State* L, const Goal& goal)
{
    Runtime& runtime = simulator.runtime;
    Heap::Pins pins(runtime.heap, this);
    ScopedValue driver(hasDriver, true);
    error.release(L);
    use();
    lua_State* watched = goal.begin ? goal.begin() : nullptr;
    auto isOver = [&] { return error || runtime.guard.isStoppingSoon() || (goal.isDone && *goal.isDone); };
    Clock::Ending ending = runtime.clock.run(L, {&schedule, goal.duration, isOver, watched});
    if (error || runtime.guard.hasStopped())
        return Ending::Failed;
    if (ending == Clock::Ending::Reached)
        return Ending::Done;
    return ending == Clock::Ending::Idle ? Ending::Idle : Ending::Stalled;
}

void Universe::raiseEnding(lua_State* L, Ending ending, lua_State* watched)
{
    if (ending == Ending::Failed && !error)
        raiseBare(L, "the test is being stopped");
    if (ending == Ending::Failed)
    {
        error.push(L);
        error.release(L);
    }
    else
    {
        std::string cause = ending == Ending::Idle
                                ? "nothing is left that could wake it"
                                : format(
                                      "nothing has woken it for {} s; if it is only slow, raise the option patience",
                                      toSeconds(schedule.patience)
                                  );
        pushText(
            L,
            format("deadlock: the function cannot finish, since {}{}", cause, describeWaitingThreads(L, *this, watched))
        );
        carryTrace(L, traceOf(watched));
    }
    if (watched && lua_costatus(L, watched) == LUA_COSUS)
        lua_resetthread(watched);
    lua_error(L);
}

bool Universe::passToDriver(lua_State* thread, std::string trace)
{
    // The error that unwinds a stopped test is ours, and raising it would end a thread whose wait is to be reported.
    if (!hasDriver || error || simulator.runtime.guard.hasStopped())
        return false;
    // An error that is nil would have no reference.
    if (lua_isnil(thread, -1))
        pushText(thread, "nil");
    error = Ref(thread, -1, this);
    carryTrace(thread, std::move(trace));
    return true;
}

void Universe::addInvariant(lua_State* L, std::string name)
{
    invariants.push_back({std::move(name), Ref(L, -1, this), traceOf(L)});
}

void Universe::checkInvariants(lua_State* L)
{
    if (isCheckingInvariants)
        return;
    ScopedValue checking(isCheckingInvariants, true);
    int top = lua_gettop(L);
    for (size_t i = 0; i < invariants.size() && !error; ++i, lua_settop(L, top))
    {
        invariants[i].check.push(L);
        lua_State* thread = director.runAtOnce(L, 0);
        bool hasRaised = lua_status(thread) != LUA_OK;
        bool isFalse = lua_gettop(thread) > 0 && lua_isboolean(thread, 1) && !lua_toboolean(thread, 1);
        if ((!hasRaised && !isFalse) || simulator.runtime.guard.hasStopped())
            continue;

        Failure failure{.message = format("the invariant \"{}\" does not hold", invariants[i].name)};
        if (hasRaised || lua_gettop(thread) > 1)
        {
            if (!hasRaised)
                lua_settop(thread, 2);
            Failure cause = describeError(L, thread);
            cause.message = format("{}: {}", failure.message, cause.message);
            failure = std::move(cause);
        }
        failure.kind = Failure::Kind::Assertion;
        if (!hasRaised)
            failure.trace = invariants[i].trace;

        // It is recorded here, since whoever drives the clock may catch what is raised to stop it.
        pushText(L, failure.message);
        passToDriver(L, failure.trace);
        simulator.runtime.recorder().fail(std::move(failure));
    }
}

void Universe::placePlayer(int64_t userId, Server* server)
{
    if (server)
        whereabouts[userId] = server;
    else
        whereabouts.erase(userId);
    playerPeak.set(schedule.now(), whereabouts.size());
}

int Universe::keepOnEnd(SimulatedRealm::OnEnd onEnd)
{
    return onEnd ? onEnds.emplace(++lastTicket, std::move(onEnd)).first->first : 0;
}

SimulatedRealm::OnEnd Universe::takeOnEnd(int ticket)
{
    auto kept = onEnds.extract(ticket);
    return kept ? std::move(kept.mapped()) : nullptr;
}

Moment* Universe::note(const SimulatedRealm& realm, std::string_view what, lua_State* L, std::string_view value)
{
    Moment* moment = log->history.add(schedule.now(), realm.name, what, value);
    if (moment && L)
        moment->location = userLineOf(L);
    return moment;
}

} // namespace mohs
