#include "results/recorder.h"

#include "results/trace.h"

#include <algorithm>

namespace mohs
{

namespace
{

void cutToLimit(std::string& text)
{
    if (text.size() > Recorder::kMaxOutputBytes)
        text = text.substr(0, Recorder::kMaxOutputBytes) + "\n[cut at 1 MiB]";
}

} // namespace

Recorder::Recorder(std::string path, Rules rules)
    : rules(rules)
{
    file.path = std::move(path);
}

void Recorder::enterScope(std::string_view name)
{
    file.scopes.push_back({std::string(name), scope});
    scope = static_cast<int>(file.scopes.size()) - 1;
}

void Recorder::leaveScope()
{
    if (scope >= 0)
        scope = file.scopes[static_cast<size_t>(scope)].parent;
}

void Recorder::start(std::string_view name, int line, bool isStage)
{
    file.tests.push_back({.name = std::string(name), .scope = scope, .line = line, .isStage = isStage});
    open = true;
}

void Recorder::locate(Failure& failure) const
{
    if (mapLines)
    {
        mapLines(failure.message);
        mapLines(failure.trace);
    }
    attributeToUser(failure);
}

void Recorder::attach(TestResult& test, Failure failure) const
{
    if (test.failures.size() == kMaxFailures ||
        (!test.failures.empty() && test.failures.back().kind == Failure::Kind::Engine))
        return;
    if (failure.location.file.empty())
        failure.location = {file.path, test.line};
    cutToLimit(failure.message);
    // A failed invariant is recorded at once, and then raised as text to stop the scenario.
    auto isSameAssertion = [&](const Failure& earlier)
    { return earlier.kind == Failure::Kind::Assertion && earlier.message == failure.message; };
    if (failure.kind == Failure::Kind::Error && std::ranges::any_of(test.failures, isSameAssertion))
        return;
    locate(failure);
    test.failures.push_back(std::move(failure));
}

void Recorder::fail(Failure failure)
{
    if (!open)
        start("(run)", 0, true);
    attach(file.tests.back(), std::move(failure));
}

void Recorder::inheritFailure()
{
    if (!open || !failedStage)
    {
        fail({.message = "a beforeAll hook failed"});
        return;
    }

    TestResult& stage = file.tests[*failedStage];
    file.tests.back().failures = stage.failures;
    file.tests.back().output = std::move(stage.output);
    stage.output.clear();
    if (inheritedStages.empty() || inheritedStages.back() != *failedStage)
        inheritedStages.push_back(*failedStage);
}

void Recorder::snapshot(std::string_view label, std::string_view value, int line)
{
    if (!open)
        return;
    TestResult& test = file.tests.back();
    test.snapshots.push_back({file.fullName(test, " > ").append(" ").append(label), std::string(value), line});
}

void Recorder::timing(int64_t callsPerSample, std::string_view samples, std::optional<double> bytesPerCall)
{
    if (!open || samples.empty())
        return;
    Timing& timing = file.tests.back().timing.emplace(Timing{{}, callsPerSample, bytesPerCall});
    for (std::string_view sample : split(samples, ' '))
        timing.samplesNs.push_back(std::strtod(std::string(sample).c_str(), nullptr));
}

void Recorder::skip(std::optional<std::string> reason, bool focusExcluded)
{
    if (!open)
        return;
    TestResult& test = file.tests.back();
    test.skipped = true;
    test.skipReason = std::move(reason);
    test.focusExcluded = focusExcluded;
}

bool Recorder::finish(double durationMs)
{
    if (!open)
        return false;
    open = false;
    TestResult& test = file.tests.back();
    test.durationMs = test.skipped ? 0 : durationMs;
    file.durationMs += durationMs;
    if (test.isStage && !test.failures.empty())
        failedStage = currentCase();
    return !test.failures.empty() && (test.isStage || !rules.excusesEngine || !test.needsEngine());
}

void Recorder::failOnThread(size_t caseIndex, Failure failure)
{
    failure.origin = "thread";
    if (rules.allowStrayErrors && failure.kind != Failure::Kind::Assertion)
    {
        cutToLimit(failure.message);
        locate(failure);
        if (file.warnings.size() < kMaxFailures)
            warn(format("error on a spawned thread: {}", failure.message));
    }
    else if (caseIndex < file.tests.size())
        attach(file.tests[caseIndex], std::move(failure));
    else
        fail(std::move(failure));
}

void Recorder::failCaught(size_t caseIndex, Failure failure)
{
    if (caseIndex < file.tests.size() && !file.tests[caseIndex].isStage)
        attach(file.tests[caseIndex], std::move(failure));
    else
        fail(std::move(failure));
}

void Recorder::expectFailure()
{
    if (open)
        file.tests.back().expectsFailure = true;
}

void Recorder::needEngine(size_t caseIndex, Failure need)
{
    if (caseIndex < file.tests.size())
        attach(file.tests[caseIndex], std::move(need));
    else
        fail(std::move(need));
}

void Recorder::noteDetection(Failure need, std::string_view api)
{
    locate(need);
    if (file.notes.size() < kMaxFailures)
        file.notes.push_back(format(
            "{}:{} looks for {} as it loads, and goes on without it.", need.location.file, need.location.line, api
        ));
}

void Recorder::print(std::string_view text)
{
    std::string& output = open ? file.tests.back().output : file.output;
    if (output.size() > kMaxOutputBytes)
        return;
    bool fits = output.size() + text.size() <= kMaxOutputBytes;
    output.append(text.substr(0, kMaxOutputBytes - output.size()));
    if (!fits)
        output += "\n[output cut at 1 MiB]\n";
}

FileResult Recorder::take()
{
    if (open && file.tests.back().failures.empty())
        file.tests.pop_back();
    // The tests beneath such a stage now carry its failure.
    for (size_t index : inheritedStages)
        file.tests[index].failures.clear();

    auto isQuietStage = [](const TestResult& test) { return test.isStage && test.failures.empty(); };
    for (const TestResult& test : file.tests)
        if (isQuietStage(test))
            file.output += test.output;
    std::erase_if(file.tests, isQuietStage);
    return std::move(file);
}

} // namespace mohs
