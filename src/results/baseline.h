#pragma once

#include "platform/result.h"
#include "results/benchmark.h"

#include <map>

namespace mohs
{

/// Timings that were saved under a name, to compare later runs with.
class Baseline
{
public:
    static Result<Baseline> parse(std::string_view text);
    [[nodiscard]] std::string serialize() const;

    /// Replaces what it held for this benchmark. The others stay, so that a filtered run loses nothing.
    void put(const Benchmark& benchmark, const std::string& conditions);

    struct Entry
    {
        /// The machine, the backend and whatever else must be the same for times to be comparable.
        std::string conditions;
        std::vector<double> samplesNs;
    };

    [[nodiscard]] const Entry* find(const Benchmark& benchmark) const;

private:
    /// By file, `describe` names and name.
    std::map<Strings, Entry> entries;
};

} // namespace mohs
