#pragma once

#include "modules/runner_options.h"
#include "results/recorder.h"
#include "vm/fake_timers.h"
#include "vm/profiler.h"

namespace mohs
{

/// What a VM keeps while it runs one spec file. Each file gets a new one.
struct FileRun
{
    Recorder recorder;
    const RunnerOptions& options;
    std::optional<Profiler> profiler;
    double caseStartedAt = 0;
    FakeTimers fakeTimers;
    /// The function to tell what each `pcall` catches, while the framework wants to know.
    Ref catchListener;
    /// The message and first trace of an error that is passing from thread to thread.
    Failure carriedError;
    /// Under `evaluateOnly`, the module's value.
    Json value;
    /// It uses the simulator, and must run again on a deterministic VM.
    bool isGivenUp = false;
};

} // namespace mohs
