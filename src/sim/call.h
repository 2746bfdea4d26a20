#pragma once

#include "sim/server.h"

namespace mohs
{

/// One call from a server to a service. It is made of round trips, each of which takes virtual time both ways, so that
/// other servers can act between its steps. This is where faults strike.
class Call : public std::enable_shared_from_this<Call>
{
public:
    /// Runs on the server when a reply arrives. It pushes the call's results and returns their count, or it sends
    /// another request and returns `kGoesOn`.
    using Answer = std::function<Result<int>(Call& call, lua_State* L)>;
    /// Runs at the service when a request arrives.
    using Serve = std::function<Result<Answer>(Call& call, lua_State* L)>;
    static constexpr int kGoesOn = -1;

    /// For the running thread, which must then return what `run` or `answerAtOnce` does.
    static std::shared_ptr<Call> begin(lua_State* L, Server& server, Target target);
    /// For a request that the engine makes, and no script waits for.
    static void makeUnattended(lua_State* L, Server& server, Target target, Serve serve, std::function<void()> onEnd);

    Call(lua_State* L, Server& server, Target target);

    int run(lua_State* L, Serve serve);
    /// In place of `run`, for an answer that the server has by itself. It still takes until the next frame.
    int answerAtOnce(lua_State* L, Answer answer);

    /// Holds the call back until it calls `proceed` or `refuse`, as a budget does.
    std::function<void(const std::shared_ptr<Call>&)> gate;
    void proceed();
    void refuse(std::string error);
    void refuseAsThrottled();

    void send(Serve serve, Ticks pause = 0);

    /// The value at `index` is kept until the call ends, for `pushKept`.
    void keep(lua_State* L, int index) { kept = Ref(L, index, &universe); }
    void pushKept(lua_State* L) const { kept.push(L); }

    // These add to the history. Values are JSON, and empty for none.
    void noteRead(std::string_view value, std::string_view prefix = "reads");
    void noteWrite(lua_State* L, std::string_view before, std::string_view after);
    void note(std::string_view detail);

    /// How another server would write this call's key: it gets a function that takes the old value from the top of the
    /// stack and leaves the new one there, or returns false.
    using Rewrite = std::function<bool(lua_State* L)>;
    std::function<void(Call& call, lua_State* L, const Rewrite& rewrite)> writeAsAnother;

    Server& server;
    Universe& universe;
    const Target target;
    Fault fault;
    ChoicePoint point;

private:
    void launch(Serve serve);
    void drawEnds();
    Fault drawFault();
    void writeFirst(lua_State* L);
    void noteError(std::string_view error);
    void arrive(lua_State* L, const Serve& serve);
    void reply(Result<Answer> answer, Ticks delay);
    void finish(lua_State* L, const Result<int>& results);
    Ticks nextLeg();
    Moment* addMoment(std::string_view value, bool showsFault);

    std::string what;
    std::string location;
    Wakeup caller;
    std::function<void()> onEnd;
    Serve first;
    Ref kept;
    int legs = 0;
    int arrivals = 0;
    bool hasWritten = false;
    bool isForeign = false;
    bool hasShownFault = false;
};

/// A method whose errors come from a service, and so reach the script with no position before them.
template<Result<int> (*Function)(lua_State*)>
int serviceMethod(lua_State* L)
{
    Result<int> count = Function(L);
    if (!count)
        raiseBare(L, count.error().message);
    return *count;
}

/// An answer with no results.
Call::Answer answerNothing();
/// For a request that changes nothing at the service.
Call::Serve serveWith(Call::Answer answer);

} // namespace mohs
