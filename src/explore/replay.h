#pragma once

#include "platform/result.h"
#include "sim/choices.h"

namespace mohs
{

/// A shrunk failure, as it is kept under `__replays__`.
struct Replay
{
    std::string test;
    uint64_t seed = 1;
    /// For the reader alone.
    std::string failure;
    /// Stand for the code that ran, Mohs included, and for what came of it.
    std::string code;
    std::string history;
    std::vector<Choice> choices;

    static Result<Replay> parse(std::string_view text);
    [[nodiscard]] std::string serialize() const;

    bool operator==(const Replay& other) const = default;
};

} // namespace mohs
