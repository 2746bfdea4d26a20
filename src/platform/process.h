#pragma once

#include "platform/result.h"

#include <functional>

namespace mohs
{

struct Program
{
    /// The first is the executable, looked for on `PATH`.
    Strings arguments;
    std::string folder;
    /// `NAME=value`, added to our own environment.
    Strings environment;
    std::function<void(std::string_view)> onOutput;
    std::function<void(std::string_view)> onErrorOutput;
    /// Asked after each read, and at least every few milliseconds.
    std::function<bool()> shouldKill;
};

struct Exit
{
    int64_t code = 0;
    int signal = 0;
    bool wasKilled = false;

    [[nodiscard]] bool isSuccess() const { return code == 0 && signal == 0; }
    /// "exit code 1" or "signal 11".
    [[nodiscard]] std::string describe() const;
    /// "was stopped" or "ended with exit code 1".
    [[nodiscard]] std::string phrase() const { return wasKilled ? "was stopped" : "ended with " + describe(); }
};

/// Runs a program to its end, with no input. Whatever it started is killed with it, also on Ctrl-C.
/// Fails only when it cannot be started.
Result<Exit> runProgram(const Program& program);

/// A program's output. When it fails, the error holds what it said.
Result<std::string> captureProgram(const Strings& arguments, const std::string& folder);

} // namespace mohs
