#pragma once

#include "results/file_result.h"
#include "vm/clock.h"

namespace mohs
{

/// Runs users' code within its time and memory, and ends it when it cannot finish.
class Guard
{
public:
    enum class Stop : uint8_t
    {
        None,
        Timeout,
        Memory,
        Interrupt,
        NeverWakes,
    };

    struct Ending
    {
        /// `None` when the scheduler itself failed.
        Stop cause;
        Failure failure;
    };

    Guard(Arena& arena, Scheduler& scheduler, Clock& clock, size_t memoryMb);

    /// The time that the steps from now on have between them.
    void setBudget(double milliseconds);

    /// Runs `thread` with the arguments on its stack, and every thread that it waits for, until it ends.
    /// Returns why it was ended from outside, if it was.
    std::optional<Ending> await(lua_State* L, lua_State* thread, int argumentCount);

    /// Called at a safepoint of `L`. Once a limit is passed it returns true at every one, and the caller raises an
    /// error each time, which is why no `pcall` can hold out.
    bool mustUnwind(lua_State* L);

    /// Whether the present step is being ended. Errors raised meanwhile are ours, not the user's.
    bool isStopping();
    /// The same as of the last look, without reading a clock.
    [[nodiscard]] bool hasStopped() const { return stop != Stop::None; }
    /// For a loop of small steps: as `isStopping`, but it reads a clock only now and then.
    bool isStoppingSoon() { return ++looks % kLooksPerReading == 0 ? isStopping() : hasStopped(); }
    /// Ends the present step as Ctrl-C does.
    void abandon() { stop = Stop::Interrupt; }

private:
    static constexpr unsigned kLooksPerReading = 1024;

    static int drive(lua_State* L);
    [[nodiscard]] std::string explain() const;

    Arena& arena;
    Scheduler& scheduler;
    Clock& clock;
    size_t memoryMb;
    unsigned looks = 0;
    double budgetMs = 0;
    double deadline = 0;
    lua_State* awaited = nullptr;
    int awaitedArguments = 0;
    Stop stop = Stop::None;
    std::string stoppedAt;
};

} // namespace mohs
