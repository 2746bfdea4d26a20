#pragma once

#include "sim/chaos.h"
#include "sim/history.h"
#include "sim/peak.h"
#include "sim/simulated_realm.h"
#include "sim/simulator.h"

#include <set>

namespace mohs
{

constexpr double kShortestFrameSeconds = 0.001;
constexpr double kLongestFrameSeconds = 3600;

struct UniverseSettings
{
    /// One journey between a server and a service or a client.
    Ticks latency = 25 * kMillisecond;
    Ticks messagingLatency = 100 * kMillisecond;
    Ticks cacheTime = 4 * kSecond;
    /// UpdateAsync first gives its callback the cached value.
    bool updatesReadCache = false;
    bool defersSignals = false;
    size_t keyLength = 50;
    size_t nameLength = 50;
    size_t valueSize = 4194304;
    bool limitsKeyThroughput = true;
    /// Budgets of requests, and the quota of memory.
    bool limitsRequests = true;
};

/// What chance decided in a run, and what came of it. It outlives the VM.
struct RunLog
{
    Choices choices;
    /// Delays and orders vary, and not only faults.
    bool isSeeded = false;
    History history;
};

/// Servers, the services that they share, and the schedule that they all run on.
class Universe final : public HeapObject
{
public:
    /// `Simulator::addUniverse` calls it.
    Universe(Simulator& simulator, std::shared_ptr<RunLog> log);

    /// For a stream of random numbers of its own.
    uint64_t nextSeed();
    [[nodiscard]] std::string nextJobId() const { return format("job-{}", servers.size() + 1); }
    /// The test is using this universe, so it moves while the test waits.
    void use() { simulator.runtime.clock.use(schedule); }
    /// Counts what the services keep towards the VM's memory.
    void charge(ptrdiff_t bytes) { simulator.runtime.heap.charge(*this, bytes); }

    template<typename Kind, typename... Arguments>
    Kind& addRealm(Arguments&&... arguments)
    {
        auto realm = std::make_unique<Kind>(*this, std::forward<Arguments>(arguments)...);
        charge(sizeof(Kind));
        return static_cast<Kind&>(*realms.emplace_back(std::move(realm)));
    }
    [[nodiscard]] bool owns(const Realm& realm) const { return realm.owner == this; }

    /// Whether this thread must wait for time to pass, and cannot move it.
    [[nodiscard]] bool isInside(lua_State* L) const
    {
        return hasDriver || schedule.isRunning() || owns(Realm::ofThread(L));
    }

    enum class Ending : uint8_t
    {
        Done,
        /// Nothing more is due.
        Idle,
        /// The watched thread has not run for longer than our patience, and no timer will wake it.
        Stalled,
        /// A thread failed, or the test is being stopped.
        Failed,
    };

    struct Goal
    {
        Ticks duration = kNever;
        const bool* isDone = nullptr;
        /// Runs first, so that its errors are the driver's too. It may return the thread to watch.
        std::function<lua_State*()> begin;
    };

    /// Moves the clock for the calling thread, which is the driver until this returns.
    Ending drive(lua_State* L, const Goal& goal);
    /// Raises why a drive that ended so did not reach its goal.
    [[noreturn]] void raiseEnding(lua_State* L, Ending ending, lua_State* watched);
    /// Has the driver raise the error on top of the thread's stack. False when there is no driver, or the test is being
    /// stopped.
    bool passToDriver(lua_State* thread, std::string trace);

    /// The function is on top of the stack.
    void addInvariant(lua_State* L, std::string name);
    void checkInvariants(lua_State* L);

    /// Null for a player who has left.
    void placePlayer(int64_t userId, Server* server);

    /// Zero stands for none.
    int keepOnEnd(SimulatedRealm::OnEnd onEnd);
    SimulatedRealm::OnEnd takeOnEnd(int ticket);

    /// Adds to the history. `L`, if given, says which line of the user's caused it.
    Moment* note(
        const SimulatedRealm& realm, std::string_view what, lua_State* L = nullptr, std::string_view value = {}
    );

    /// Those that wait now, less those that an earlier call has counted. It is safe during a collection.
    size_t countNewlyWaiting(lua_State* L);

    void trace(Heap& heap) override;
    void onCollected(lua_State* L) override;

    Simulator& simulator;
    const std::shared_ptr<RunLog> log;
    Choices& choices;
    Chaos chaos;
    Schedule schedule;
    UniverseSettings settings;
    Attachments state;
    std::vector<std::unique_ptr<SimulatedRealm>> realms;
    std::vector<Server*> servers;
    size_t liveServers = 0;
    std::set<std::string> jobIds;
    /// What tests know it and its clock by. The first is empty for one that is as yet only a `Sim.clock`.
    Ref handle;
    Ref clockHandle;
    /// The server that each player is on.
    std::unordered_map<int64_t, Server*> whereabouts;
    Peak playerPeak;

private:
    struct Invariant
    {
        std::string name;
        Ref check;
        std::string trace;
    };

    uint64_t seedsGiven = 0;
    bool hasDriver = false;
    /// For the driver to raise.
    Ref error;
    std::vector<Invariant> invariants;
    bool isCheckingInvariants = false;
    size_t countedThreads = 0;
    std::unordered_map<int, SimulatedRealm::OnEnd> onEnds;
    int lastTicket = 0;

public:
    /// Where the test's own threads run. Last, since a realm needs all the rest.
    SimulatedRealm& director;
};

/// Lists the threads of the universe that wait, and where. `first`, if any, is the one that the test waits for.
std::string describeWaitingThreads(lua_State* L, const Universe& universe, lua_State* first);

} // namespace mohs
