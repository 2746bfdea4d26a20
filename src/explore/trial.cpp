#include "explore/trial.h"

#include "platform/hash.h"
#include "sim/library.h"

#include <atomic>
#include <cmath>

namespace mohs
{

namespace
{

constexpr const char* kDraws = "input";

class TrialSimulator final : public Simulator
{
public:
    TrialSimulator(Runtime& runtime, TrialRunner::Current& current)
        : Simulator(runtime)
        , current(current)
    {
    }

    void pushLibrary(lua_State* L) override
    {
        Simulator::pushLibrary(L);
        setFunctions(
            L,
            {{"scenario", scenario},
             {"draw", draw},
             {"chance", chance},
             {"mark", mark},
             {"span", span},
             {"showInputs", showInputs}}
        );
    }

    [[nodiscard]] bool isUnused() const override { return Simulator::isUnused() && draws == 0; }

    size_t finishFile(lua_State* /*L*/) override
    {
        current.outcome.unusedRules = takeUnusedRules();
        return 0;
    }

private:
    static TrialSimulator& self(lua_State* L) { return static_cast<TrialSimulator&>(of(L)); }

    /// Takes the universe's options and the function to run in it.
    static int scenario(lua_State* L)
    {
        Universe& universe = self(L).addUniverse(self(L).current.log);
        applyOptions(L, universe, 1);
        pushUniverse(L, universe);
        return runOnClock(L, universe);
    }

    template<typename Draw>
    int giveChoice(lua_State* L, int64_t most, const Draw& fromSeed)
    {
        RunLog& log = *current.log;
        int64_t value = log.choices.decide({kDraws, ++draws}, kInputChoice, most, fromSeed);
        log.history.digest = RandomStream::mix(log.history.digest, static_cast<uint64_t>(value));
        lua_pushnumber(L, static_cast<double>(value));
        return 1;
    }

    /// A whole number from 0 to the argument. The ends and the small ones come up often, since bugs gather there.
    static int draw(lua_State* L)
    {
        auto most = static_cast<uint64_t>(luaL_checknumber(L, 1));
        bool isEven = lua_toboolean(L, 2);
        auto fromSeed = [&](RandomStream& random) -> uint64_t
        {
            uint64_t way = isEven ? 0 : random.below(10);
            if (way < 4)
                return random.below(most + 1);
            if (way < 8)
                return random.below(std::min(most, uint64_t{2} << random.below(std::bit_width(most) + 1)) + 1);
            return way == 8 ? most : 0;
        };
        return self(L).giveChoice(L, static_cast<int64_t>(most), fromSeed);
    }

    /// 1 with the given probability, and otherwise 0.
    static int chance(lua_State* L)
    {
        double probability = luaL_checknumber(L, 1);
        return self(L).giveChoice(L, 1, [&](RandomStream& random) { return random.unit() < probability; });
    }

    static int mark(lua_State* L) { return give(L, static_cast<double>(self(L).draws)); }

    /// Says that the draws since the given mark can be taken out together.
    static int span(lua_State* L)
    {
        uint32_t before = luaL_checkunsigned(L, 1);
        if (self(L).current.log->choices.keepsRecord)
            self(L).current.outcome.spans.push_back({{kDraws, before + 1}, self(L).draws - before});
        return 0;
    }

    static int showInputs(lua_State* L)
    {
        self(L).current.outcome.inputs = optionalText(L, 1);
        return 0;
    }

    TrialRunner::Current& current;
    uint32_t draws = 0;
};

MachineSettings forTrials(MachineSettings settings, TrialRunner::Current& current)
{
    settings.isolation = Isolation::File;
    settings.runsManyFiles = true;
    settings.codegen = Codegen::HotFunctions;
    settings.profiles = false;
    settings.determinism = Determinism::Full;
    settings.makeExtension = [&current](Runtime& runtime)
    { return std::make_unique<TrialSimulator>(runtime, current); };
    return settings;
}

/// The file's result holds the one test, and any stage around it that failed.
void readVerdict(FileResult& file, const Subject& subject, Outcome& outcome)
{
    bool hasRun = false;
    outcome.output = std::move(file.output);
    for (TestResult& test : file.tests)
    {
        hasRun |= !test.isStage;
        outcome.isSkipped |= test.skipped;
        outcome.skipReason = test.skipReason;
        outcome.output += test.output;
        std::ranges::move(test.failures, std::back_inserter(outcome.failures));
        if (!test.snapshots.empty())
            outcome.failures.push_back(
                {.message = "a snapshot cannot be taken for each seed; use toEqual",
                 .location = {file.path, test.snapshots[0].line}}
            );
    }
    if (!hasRun && outcome.failures.empty())
        outcome.failures.push_back(
            {.message = format(
                 "the file did not register \"{}\" when it was loaded again; a test's name must be the same each time",
                 subject.fullName
             )}
        );
    outcome.warnings = std::move(file.warnings);
}

} // namespace

uint64_t Subject::nextId()
{
    static std::atomic<uint64_t> last = 0;
    return ++last;
}

TrialRunner::TrialRunner(ModuleCache& modules, MachineSettings settings)
    : machine(modules, forTrials(std::move(settings), current))
{
}

Outcome TrialRunner::run(const Subject& subject, const Attempt& attempt)
{
    current = {std::make_shared<RunLog>(
        RunLog{attempt.choices ? Choices(attempt.seed, *attempt.choices) : Choices(attempt.seed), true}
    )};
    RunLog& log = *current.log;
    log.choices.keepsRecord = attempt.isRecorded;
    log.history.keepsMoments = attempt.isRecorded;
    if (std::exchange(lastSubjectId, subject.id) != subject.id)
        machine.forgetLoadedFile();
    FileResult file = machine.runFile(subject.options, attempt.seed).result;

    Outcome outcome = std::move(current.outcome);
    readVerdict(file, subject, outcome);
    outcome.hasTimedOut = std::ranges::any_of(outcome.failures, &Failure::isTimeout);
    outcome.digest = stableHash(outcome.output, log.history.digest + outcome.failures.size());
    if (attempt.isRecorded)
    {
        outcome.codeHash = machine.codeHash();
        outcome.choices = std::move(log.choices.made);
        outcome.timeline = {{log.history.moments.begin(), log.history.moments.end()}, log.history.droppedMoments};
    }
    return outcome;
}

} // namespace mohs
