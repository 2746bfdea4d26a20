#include "sim/universe.h"

namespace mohs
{

namespace
{

/// A long wait in which little happens is no stall, only a long timer on another thread.
constexpr size_t kFewestStalledSteps = 100000;
constexpr size_t kStepsPerClockRead = 1024;
constexpr size_t kHeartbeat = World::kFrameSignals.size() - 1;
constexpr size_t kStepped = 3;
static_assert(World::kFrameSignals[kStepped] == "Stepped");

template<typename T>
class ScopedValue
{
public:
    ScopedValue(T& variable, T value)
        : variable(variable)
        , old(std::exchange(variable, value))
    {
    }
    ScopedValue(const ScopedValue&) = delete;
    ScopedValue& operator=(const ScopedValue&) = delete;
    ~ScopedValue() { variable = old; }

private:
    T& variable;
    T old;
};

struct Watch
{
    lua_State* thread = nullptr;
    bool hasRun = false;
};

thread_local Watch* currentWatch = nullptr;

void noteResume(lua_State* thread)
{
    currentWatch->hasRun |= thread == currentWatch->thread;
}

} // namespace

Universe::Universe(lua_State* L, Simulator& simulator, std::shared_ptr<Course> givenCourse)
    : simulator(simulator)
    , course(std::move(givenCourse))
    , choices(course->choices)
    , chaos(choices, course->isSeeded)
    , clock(simulator.machine.scheduler)
    , director(addHost<Host>(L, "test"))
{
    clock.onFrame = [this](lua_State* running, bool isHeartbeat) { return fireFrame(running, isHeartbeat); };
}

uint64_t Universe::nextSeed()
{
    return RandomStream::mix(RandomStream::mix(choices.seed, 0), ++seedsGiven);
}

bool Universe::owns(const Realm* realm) const
{
    return realm && &static_cast<const Host*>(realm)->universe == this;
}

Universe::Ending Universe::drive(lua_State* L, const Goal& goal)
{
    Machine& machine = simulator.machine;
    Watch watch{goal.watched};
    ScopedValue running(isRunning, true);
    ScopedValue driver(hasDriver, !goal.isForIdleTest);
    ScopedValue watching(currentWatch, &watch);
    errorRef = lua_unref(L, errorRef);
    touch();
    if (goal.begin)
        watch.thread = goal.begin();
    ScopedValue callback(lua_callbacks(L)->preresume, watch.thread ? noteResume : nullptr);

    int top = lua_gettop(L);
    lua_rawcheckstack(L, 2 * LUA_MINSTACK);
    Ticks ranAt = clock.now();
    size_t ranAtStep = 0;
    for (size_t steps = 1;; ++steps, lua_settop(L, top))
    {
        machine.scheduler.runDeferred(L);
        if (errorRef != LUA_NOREF ||
            (steps % kStepsPerClockRead ? machine.guard.hasStopped() : machine.guard.isStopping()))
            return Ending::Failed;
        if (goal.isForIdleTest ? watch.hasRun : goal.isDone && *goal.isDone)
            return Ending::Done;

        bool isOverdue =
            watch.thread && clock.now() - ranAt > settings.patience && steps - ranAtStep > kFewestStalledSteps;
        if (isOverdue && !watch.hasRun && !clock.willWake(L, watch.thread))
            return Ending::Stalled;
        if (watch.hasRun || isOverdue)
        {
            watch.hasRun = false;
            ranAt = clock.now();
            ranAtStep = steps;
        }
        if (!clock.step(L, goal.limit))
            return Ending::Idle;
    }
}

void Universe::raiseEnding(lua_State* L, Ending ending, lua_State* watched)
{
    if (ending == Ending::Failed && errorRef == LUA_NOREF)
        raiseBare(L, "the test is being stopped");
    if (ending == Ending::Failed)
    {
        lua_getref(L, errorRef);
        errorRef = lua_unref(L, errorRef);
    }
    else
    {
        std::string cause = ending == Ending::Idle
                                ? "nothing is left that could wake it"
                                : format(
                                      "nothing has woken it for {} s; if it is only slow, raise the option patience",
                                      toSeconds(settings.patience)
                                  );
        pushText(
            L,
            format("deadlock: the function cannot finish, since {}{}", cause, describeWaitingThreads(L, *this, watched))
        );
        simulator.machine.carryTrace(L, traceOf(watched));
    }
    if (watched && lua_costatus(L, watched) == LUA_COSUS)
        lua_resetthread(watched);
    lua_error(L);
}

bool Universe::passToDriver(lua_State* thread, std::string trace)
{
    // The error that unwinds a stopped test is ours, and raising it would end a thread whose wait is to be reported.
    if (!hasDriver || errorRef != LUA_NOREF || simulator.machine.guard.hasStopped())
        return false;
    // An error that is nil would have no reference.
    if (lua_isnil(thread, -1))
        pushText(thread, "nil");
    errorRef = lua_ref(thread, -1);
    simulator.machine.carryTrace(thread, std::move(trace));
    return true;
}

void Universe::addInvariant(lua_State* L, std::string name)
{
    invariants.push_back({std::move(name), lua_ref(L, -1), traceOf(L)});
}

void Universe::checkInvariants(lua_State* L)
{
    if (isCheckingInvariants)
        return;
    ScopedValue checking(isCheckingInvariants, true);
    int top = lua_gettop(L);
    for (size_t i = 0; i < invariants.size() && errorRef == LUA_NOREF; ++i, lua_settop(L, top))
    {
        lua_getref(L, invariants[i].ref);
        lua_State* thread = director.runAtOnce(L, 0);
        bool hasRaised = lua_status(thread) != LUA_OK;
        bool isFalse = lua_gettop(thread) > 0 && lua_isboolean(thread, 1) && !lua_toboolean(thread, 1);
        if ((!hasRaised && !isFalse) || simulator.machine.guard.hasStopped())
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
        simulator.machine.recorder().fail(std::move(failure));
    }
}

void Universe::addFrameSignal(Signal& signal, size_t phase)
{
    signal.reusesThreads = true;
    signal.onConnect = [this](lua_State* /*L*/) { touch(), clock.wantFrames(); };
    newFrameSignals.push_back({phase, &signal});
}

bool Universe::fireFrame(lua_State* L, bool isHeartbeat)
{
    if (!newFrameSignals.empty())
    {
        frameSignals.insert(frameSignals.end(), newFrameSignals.begin(), newFrameSignals.end());
        newFrameSignals.clear();
        std::ranges::stable_sort(frameSignals, {}, &FrameSignal::phase);
    }

    for (auto [phase, signal] : frameSignals)
    {
        if (phase == kHeartbeat && !isHeartbeat)
            break;
        if ((phase == kHeartbeat) != isHeartbeat || !signal->hasListeners())
            continue;
        if (phase == kStepped)
            lua_pushnumber(L, signal->realm->gameTime());
        lua_pushnumber(L, toSeconds(clock.frameStep()));
        signal->fire(L, phase == kStepped ? 2 : 1);
        simulator.machine.scheduler.runDeferred(L);
    }
    if (!isHeartbeat)
        return true;
    std::erase_if(frameSignals, [](const FrameSignal& each) { return each.signal->realm->isDead; });
    return !newFrameSignals.empty() || std::ranges::any_of(frameSignals, &Signal::hasListeners, &FrameSignal::signal);
}

void Universe::placePlayer(int64_t userId, Server* server)
{
    if (server)
        whereabouts[userId] = server;
    else
        whereabouts.erase(userId);
    playerPeak.set(clock.now(), whereabouts.size());
}

int Universe::keepOnEnd(Host::OnEnd onEnd)
{
    return onEnd ? onEnds.emplace(++lastTicket, std::move(onEnd)).first->first : 0;
}

Host::OnEnd Universe::takeOnEnd(int ticket)
{
    auto kept = onEnds.extract(ticket);
    return kept ? std::move(kept.mapped()) : nullptr;
}

Moment* Universe::note(const Host& host, std::string_view what, lua_State* L, std::string_view value)
{
    Moment* moment = course->history.add(clock.now(), host.name, what, value);
    if (moment && L)
        moment->location = userLineOf(L);
    return moment;
}

} // namespace mohs
