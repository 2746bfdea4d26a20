#pragma once

#include "backends/transcript.h"
#include "platform/process.h"

namespace mohs
{

/// How to run a bundle in a program on this machine.
struct HostProgram
{
    /// Makes the command for a script. `scratch` is a path, without an extension, for any files of this one launch.
    std::function<Result<Strings>(const std::string& script, const std::string& scratch)> command;
    Strings environment;
    /// What to say when the program is not there.
    std::string installAdvice;
    double startSeconds = 30;
    /// The output comes in `<scratch>.log` once the program ends, so no deadline can be kept for a single test.
    bool writesLogFile = false;
    unsigned workers = 1;
};

/// Runs the job's files in batches. A test that hangs or ends its program fails, and the later files get a new one.
Result<> supervise(const Job& job, const HostProgram& host);

} // namespace mohs
