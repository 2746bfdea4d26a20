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
        /// A later save found it missing, so no new benchmark is taken for it under another name.
        bool isGone = false;
    };

    void markGone(const BenchmarkPath& path);

    [[nodiscard]] const Entry* find(const BenchmarkPath& path) const;
    [[nodiscard]] std::vector<BenchmarkPath> paths() const;

private:
    std::map<BenchmarkPath, Entry> entries;
};

} // namespace mohs
