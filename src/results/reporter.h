#pragma once

#include "platform/result.h"
#include "results/file_result.h"

namespace mohs
{

struct SuiteResult
{
    std::string name;
    std::string backend;
    size_t fileCount = 0;
    Counts tests;
    bool focusUsed = false;
    /// Why the backend could not finish.
    std::optional<std::string> error;
};

struct Summary
{
    Counts tests;
    Counts files;
    double durationMs = 0;
    size_t cancelledThreads = 0;
    Strings notes;
    Strings warnings;
    /// Gates that did not hold, such as a minimum of coverage.
    Strings failedGates;
    /// Why the run could not be done or trusted.
    Strings errors;

    /// The one verdict that the process and every reporter give.
    [[nodiscard]] int exitCode() const
    {
        if (!errors.empty())
            return 2;
        return tests.failed > 0 || !failedGates.empty() ? 1 : 0;
    }
};

/// Shows a run. `Run` makes the calls, one at a time and in a stable order.
class Reporter
{
public:
    virtual ~Reporter() = default;

    virtual void runStarted(size_t /*fileCount*/) {}
    virtual void suiteStarted(const SuiteResult& /*suite*/) {}
    virtual void fileFinished(const SuiteResult& suite, const FileResult& file) = 0;
    virtual void suiteFinished(const SuiteResult& /*suite*/) {}
    /// Nothing more is ready for the moment, so what is buffered should be shown.
    virtual void progressed(size_t /*filesDone*/, const Counts& /*tests*/) {}
    /// Fails when the report could not be written whole.
    virtual Result<> runFinished(const Summary& summary) = 0;
};

} // namespace mohs
