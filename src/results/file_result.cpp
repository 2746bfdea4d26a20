#include "results/file_result.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

constexpr std::array<std::string_view, 4> kKindNames = {"assertion", "error", "snapshot", "engine"};

} // namespace

std::string timeoutMessage(double budgetMs)
{
    return format("test timed out after {}ms; if it needs longer, raise timeout_ms", budgetMs);
}

std::string_view nameOf(Failure::Kind kind)
{
    return kKindNames[static_cast<size_t>(kind)];
}

Failure::Kind failureKindNamed(std::string_view name)
{
    auto index = static_cast<size_t>(std::ranges::find(kKindNames, name) - kKindNames.begin());
    return index < kKindNames.size() ? static_cast<Failure::Kind>(index) : Failure::Kind::Error;
}

void TestResult::noteExpectedFailure()
{
    // A timeout, or a failure of a hook or a thread, is not the one that the mark allows.
    if (!failures.empty() && failures[0].kind == Failure::Kind::Assertion && failures[0].origin.empty() &&
        !failures[0].isUnfinishedExpect)
        failures.erase(failures.begin());
}

Verdict TestResult::verdict() const
{
    if (!failures.empty())
        return Verdict::Failed;
    return skipped ? Verdict::Skipped : Verdict::Passed;
}

void Counts::add(Verdict verdict)
{
    passed += verdict == Verdict::Passed ? 1 : 0;
    failed += verdict == Verdict::Failed ? 1 : 0;
    skipped += verdict == Verdict::Skipped ? 1 : 0;
}

Counts& Counts::operator+=(const Counts& other)
{
    passed += other.passed;
    failed += other.failed;
    skipped += other.skipped;
    return *this;
}

Strings FileResult::scopeNames(int scope) const
{
    Strings names;
    for (; scope >= 0; scope = scopes[static_cast<size_t>(scope)].parent)
        names.push_back(scopes[static_cast<size_t>(scope)].name);
    std::ranges::reverse(names);
    return names;
}

std::string FileResult::fullName(const TestResult& test, std::string_view separator) const
{
    Strings names = scopeNames(test.scope);
    names.push_back(test.name);
    return join(names, separator);
}

Counts FileResult::counts() const
{
    Counts counts;
    for (const TestResult& test : tests)
        counts.add(test.verdict());
    return counts;
}

void FileResult::skipEngineTests()
{
    for (TestResult& test : tests)
    {
        if (!test.needsEngine())
            continue;
        const Failure& need = test.failures[0];
        test.skipReason = format("{} at {}:{}", need.message, need.location.file, need.location.line);
        test.skipped = true;
        test.failures.clear();
        ++engineSkips;
    }
}

void FileResult::addFailure(std::string name, std::string message, int line)
{
    Failure failure{.message = std::move(message), .location = {path, line}};
    tests.push_back({.name = std::move(name), .line = line, .failures = {std::move(failure)}, .isStage = true});
}

} // namespace mohs
