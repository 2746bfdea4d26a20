#pragma once

#include "platform/text.h"
#include "results/timeline.h"

#include <map>
#include <memory>

namespace mohs
{

struct Location
{
    std::string file;
    /// 0 when unknown.
    int line = 0;
};

struct Failure
{
    enum class Kind : uint8_t
    {
        Assertion,
        Error,
        Snapshot,
        /// It used a part of Roblox that only the engine has.
        Engine,
    };

    Kind kind = Kind::Error;
    std::string message;
    /// Values as the framework writes them, on one line.
    std::optional<std::string> expected;
    std::optional<std::string> received;
    /// The way to the first difference, such as `.items[2].id`.
    std::string differsAt;
    std::string snapshotKey;
    /// The hook that failed, or empty for the test's body.
    std::string origin;
    /// One frame a line, innermost first. Once recorded it holds the user's frames only.
    std::string trace;
    Location location;
    /// Its line is not known yet: noting one at every `expect` would slow them all, so the source is searched.
    bool isUnfinishedExpect = false;
    bool isTimeout = false;
    /// For the failure of a seed: its history, and how to repeat it.
    std::string details;
    std::shared_ptr<const Timeline> timeline;
};

std::string timeoutMessage(double budgetMs);

std::string_view nameOf(Failure::Kind kind);
Failure::Kind failureKindNamed(std::string_view name);

enum class Verdict : uint8_t
{
    Passed,
    Failed,
    Skipped,
};

/// A `describe` block.
struct Scope
{
    std::string name;
    /// An index into the file's scopes, or -1 at the top level.
    int parent = -1;
};

struct Snapshot
{
    std::string key;
    std::string value;
    int line = 0;
};

struct Timing
{
    /// The time of one call, without the loop's own. Never empty.
    std::vector<double> samplesNs;
    int64_t callsPerSample = 0;
    std::optional<double> bytesPerCall;
};

/// The seeds of `Sim.explore` or `Sim.property` that held.
struct SearchResult
{
    uint64_t seeds = 0;
    /// Stands for all their histories. It is a sum, so their order does not matter.
    uint64_t digest = 0;

    SearchResult& operator+=(const SearchResult& other)
    {
        seeds += other.seeds;
        digest += other.digest;
        return *this;
    }
};

/// Seconds by call stack, outermost frame first.
using Profile = std::map<Strings, double>;

struct TestResult
{
    std::string name;
    int scope = -1;
    int line = 0;
    double durationMs = 0;
    /// The first is the cause. Later ones come from teardown or from threads that the test started.
    std::vector<Failure> failures;
    bool skipped = false;
    bool focusExcluded = false;
    std::optional<std::string> skipReason;
    /// Not a test but a stage that failed, such as `(load)` or `(afterAll)`.
    bool isStage = false;
    /// Marked as failing. If it raised nothing its first failure says so, and a snapshot that differs takes that away.
    bool expectsFailure = false;
    std::string output;
    std::vector<Snapshot> snapshots;
    /// Set on a benchmark.
    std::optional<Timing> timing;
    std::optional<SearchResult> search;

    /// Takes away the failure which says that a test marked as failing has passed.
    void noteExpectedFailure();

    [[nodiscard]] Verdict verdict() const;
    [[nodiscard]] bool needsEngine() const { return !failures.empty() && failures[0].kind == Failure::Kind::Engine; }
};

struct Counts
{
    size_t passed = 0;
    size_t failed = 0;
    size_t skipped = 0;

    void add(Verdict verdict);
    Counts& operator+=(const Counts& other);
    bool operator==(const Counts& other) const = default;
    [[nodiscard]] size_t total() const { return passed + failed + skipped; }
};

/// How much of a file was asked for, and reached.
enum class Extent : uint8_t
{
    Whole,
    /// The tests that `path:line` picks.
    Lines,
    /// Some other part.
    Part,
};

/// All that happened in one spec file.
struct FileResult
{
    /// Relative to the project's root.
    std::string path;
    /// The file beside which its snapshots and replays are kept: itself, or the source that it was compiled from.
    std::string source;
    /// Set when the file fell back from its suite's backend to this one.
    std::string fallback;
    std::vector<Scope> scopes;
    std::vector<TestResult> tests;
    /// What was printed outside any test.
    std::string output;
    Strings notes;
    Strings warnings;
    /// Why the run cannot be trusted or done as asked.
    Strings errors;
    /// Where `.only` took effect.
    std::vector<int> focusLines;
    Profile profile;
    size_t cancelledThreads = 0;
    size_t engineSkips = 0;
    /// As the plan has them.
    size_t order = 0;
    unsigned repetition = 0;
    /// Another shard runs the file. This one only took a share of its seeds.
    bool isSearchesOnly = false;
    double durationMs = 0;

    /// The names of `scope` and the scopes around it, outermost first.
    [[nodiscard]] Strings scopeNames(int scope) const;
    [[nodiscard]] std::string fullName(const TestResult& test, std::string_view separator) const;
    [[nodiscard]] Counts counts() const;

    /// Turns each verdict of "needs engine" into a skip.
    void skipEngineTests();

    /// Adds a failed stage that belongs to the file as a whole.
    void addFailure(std::string name, std::string message, int line = 0);
};

} // namespace mohs
