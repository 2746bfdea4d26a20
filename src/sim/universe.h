#pragma once

#include "sim/chaos.h"
#include "sim/history.h"
#include "sim/host.h"
#include "sim/peak.h"
#include "sim/simulator.h"

#include <set>

namespace mohs
{

struct UniverseSettings
{
    /// One journey between a server and a service or a client.
    Ticks latency = 25 * kMillisecond;
    Ticks messagingLatency = 100 * kMillisecond;
    Ticks cacheTime = 4 * kSecond;
    /// UpdateAsync first gives its callback the cached value.
    bool updatesReadCache = false;
    /// How long `run` lets other threads go on while its own waits for nothing that the clock knows.
    Ticks patience = 6 * kHour;
    bool defersSignals = false;
    size_t keyLength = 50;
    size_t nameLength = 50;
    size_t valueSize = 4194304;
    bool limitsKeyThroughput = true;
    /// Budgets of requests, and the quota of memory.
    bool limitsRequests = true;
};

/// What chance decided in a run, and what came of it. It outlives the VM.
struct Course
{
    Choices choices;
    /// Delays and orders vary, and not only faults.
    bool isSeeded = false;
    History history;
};

/// Servers, the services that they share, and the clock that they all run on.
class Universe
{
public:
    Universe(lua_State* L, Simulator& simulator, std::shared_ptr<Course> course);

    /// For a stream of random numbers of its own.
    uint64_t nextSeed();
    /// The test is using this universe, so it is the one to run when the test waits.
    void touch() { simulator.noteUse(*this); }

    template<typename Kind, typename... Arguments>
    Kind& addHost(lua_State* L, Arguments&&... arguments)
    {
        auto host = std::make_unique<Kind>(L, *this, std::forward<Arguments>(arguments)...);
        return static_cast<Kind&>(*hosts.emplace_back(std::move(host)));
    }
    [[nodiscard]] bool owns(const Realm* realm) const;

    /// Whether this thread must wait for time to pass, and cannot move it.
    [[nodiscard]] bool isInside(lua_State* L) const { return isRunning || owns(Realm::ofThread(L)); }

    enum class Ending : uint8_t
    {
        Done,
        /// Nothing more is due.
        Idle,
        /// `watched` has not run for longer than our patience, and no timer will wake it.
        Stalled,
        /// A thread failed, or the test is being stopped.
        Failed,
    };

    struct Goal
    {
        Ticks limit = kNever;
        const bool* isDone = nullptr;
        lua_State* watched = nullptr;
        /// It is done once `watched` has run. Errors then go to the test, since no caller is there to take them.
        bool isForIdleTest = false;
        /// Runs first, so that its errors are the driver's too. It may return the thread to watch.
        std::function<lua_State*()> begin;
    };

    Ending drive(lua_State* L, const Goal& goal);
    /// Raises why a drive that ended so did not reach its goal.
    [[noreturn]] void raiseEnding(lua_State* L, Ending ending, lua_State* watched);
    /// Has the driver raise the error on top of the thread's stack. False when there is no driver, or the test is being
    /// stopped.
    bool passToDriver(lua_State* thread, std::string trace);

    /// The function is on top of the stack.
    void addInvariant(lua_State* L, std::string name);
    void checkInvariants(lua_State* L);

    /// `phase` is its place in `World::kFrameSignals`.
    void addFrameSignal(Signal& signal, size_t phase);

    /// Null for a player who has left.
    void placePlayer(int64_t userId, Server* server);

    /// Zero stands for none.
    int keepOnEnd(Host::OnEnd onEnd);
    Host::OnEnd takeOnEnd(int ticket);

    /// Adds to the history. `L`, if given, says which line of the user's caused it.
    Moment* note(const Host& host, std::string_view what, lua_State* L = nullptr, std::string_view value = {});

    Simulator& simulator;
    const std::shared_ptr<Course> course;
    Choices& choices;
    Chaos chaos;
    Clock clock;
    UniverseSettings settings;
    Attachments state;
    std::vector<std::unique_ptr<Host>> hosts;
    std::vector<Server*> servers;
    size_t liveServers = 0;
    std::set<std::string> jobIds;
    /// False for one that is as yet only a `Sim.clock`.
    bool hasHandle = false;
    /// The server that each player is on.
    std::unordered_map<int64_t, Server*> whereabouts;
    Peak playerPeak;

private:
    struct Invariant
    {
        std::string name;
        int ref;
        std::string trace;
    };

    struct FrameSignal
    {
        size_t phase;
        Signal* signal;
    };

    bool fireFrame(lua_State* L, bool isHeartbeat);

    uint64_t seedsGiven = 0;
    bool isRunning = false;
    bool hasDriver = false;
    int errorRef = LUA_NOREF;
    std::vector<Invariant> invariants;
    bool isCheckingInvariants = false;
    /// By phase. New ones join between frames.
    std::vector<FrameSignal> frameSignals;
    std::vector<FrameSignal> newFrameSignals;
    std::unordered_map<int, Host::OnEnd> onEnds;
    int lastTicket = 0;

public:
    /// Where the test's own threads run. Last, since a host needs all the rest.
    Host& director;
};

/// Lists the threads of the universe that wait, and where. `first`, if any, is the one that the test waits for.
std::string describeWaitingThreads(lua_State* L, const Universe& universe, lua_State* first);

} // namespace mohs
