#pragma once

#include "sim/universe.h"
#include "vm/machine.h"

namespace mohs
{

/// What the choices of a property's generators are called.
constexpr std::string_view kInputChoice = "value";

/// A run of choices that together made one thing, such as an element of an array.
struct Span
{
    ChoicePoint first;
    uint32_t count = 1;
};

/// A test that is run once for each seed.
struct Subject
{
    std::string path;
    std::string fullName;
    /// The runner's options, which select that test alone.
    RunnerOptions options;
    uint64_t id = nextId();

    static uint64_t nextId();
};

struct Attempt
{
    uint64_t seed = 1;
    /// In place of those that the seed would draw.
    std::optional<std::vector<Choice>> choices;
    /// Keep the choices and the moments, which a search has no use for.
    bool isRecorded = false;
};

struct Outcome
{
    /// The first is the cause.
    std::vector<Failure> failures;
    bool isSkipped = false;
    std::optional<std::string> skipReason;
    bool hasTimedOut = false;
    std::string output;
    Strings warnings;
    Strings unusedRules;
    /// Stands for all that happened, and all that was printed.
    uint64_t digest = 0;

    // Of a recorded attempt.
    uint64_t codeHash = 0;
    std::vector<Choice> choices;
    std::vector<Span> spans;
    Timeline timeline;
    /// A property's arguments, in words.
    std::optional<std::string> inputs;
};

/// Runs attempts one after another, each on a VM that has just loaded the spec file.
class TrialRunner
{
public:
    TrialRunner(ModuleCache& modules, MachineSettings settings);

    Outcome run(const Subject& subject, const Attempt& attempt);

    /// What the running attempt's `@mohs/sim` works on.
    struct Current
    {
        std::shared_ptr<RunLog> log;
        Outcome outcome;
    };

private:
    Current current;
    uint64_t lastSubjectId = 0;

public:
    Machine machine;
};

} // namespace mohs
