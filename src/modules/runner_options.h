#pragma once

#include "platform/json.h"

// What the framework's runner is told of one spec file. `Options` in luau/types.luau is the same, as it arrives.
namespace mohs
{

/// Other files that the runner loads for a spec, by their paths from the root.
struct Companions
{
    /// Those of the folders above, outermost first.
    Strings initSpecs;
    Strings setupFiles;
    Strings jestSnapshots;
    Strings typeScriptRuntime;

    [[nodiscard]] Strings all() const;
};

/// How long to time a benchmark that does not say.
struct BenchPace
{
    double sampleSeconds = 0.005;
    int samples = 40;
    /// Slow benchmarks stop early, but not before this.
    int fewestSamples = 10;
    /// One of many rounds of a comparison, which need no tests and no count of bytes.
    bool isRound = false;
};

/// Under `--shard`, each machine takes every so many seeds of a search.
struct SeedShard
{
    /// From 1.
    uint64_t index = 1;
    uint64_t count = 1;
};

/// Which of a file's tests run, and in what order. A seed's run depends on none of it.
struct TestSelection
{
    Strings filters;
    /// For each `path:line`, the lines where its test or scope may be registered, innermost first.
    std::vector<std::vector<int>> lines;
    bool bail = false;
    bool listOnly = false;
    bool focusElsewhere = false;
    std::optional<uint64_t> shuffleSeed;
    std::optional<BenchPace> bench;
    /// Another shard runs the file, and this one only a share of its seeds.
    bool searchesOnly = false;
    SeedShard seedShard;
};

struct RunnerOptions
{
    std::string path;
    /// The file that the spec was compiled from, or else its own path.
    std::string source;
    double timeoutMs = 0;
    Companions companions;
    /// The settings of the governing jest.config that concern a running file.
    std::optional<Json::Object> jest;
    TestSelection selection;
    /// The whole file is one test.
    bool isScript = false;
    /// Earlier files may have loaded its modules already.
    bool sharesModules = false;
    /// Load it as a module, and hand over its value.
    bool evaluateOnly = false;
    /// The full name of the one test to run, for one of its seeds.
    std::optional<std::string> trial;

    [[nodiscard]] Json toJson() const;
};

} // namespace mohs
