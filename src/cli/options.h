#pragma once

#include "plan/shard.h"

namespace mohs
{

enum class Command : uint8_t
{
    Run,
    List,
    Bench,
    Merge,
    Init,
    /// `Options::text` is all that there is to do: help, or the version.
    Print,
};

enum class ReporterKind : uint8_t
{
    Pretty,
    Json,
    Junit,
    Github,
};

enum class CoverageFormat : uint8_t
{
    Table,
    Lcov,
    Html,
};

template<>
inline constexpr std::array<std::string_view, 4> kNames<ReporterKind>{"pretty", "json", "junit", "github"};
template<>
inline constexpr std::array<std::string_view, 3> kNames<CoverageFormat>{"table", "lcov", "html"};

struct Options
{
    Command command = Command::Run;
    std::string text;
    Strings arguments;

    std::optional<std::string> config;
    /// A test runs if its name holds any of them.
    Strings filters;
    std::optional<BackendKind> backend;
    std::optional<Isolation> isolation;
    std::optional<unsigned> workers;
    std::optional<unsigned> timeoutMs;
    bool cloud = false;
    std::optional<unsigned> placeVersion;
    bool published = false;
    std::optional<std::string> place;
    std::optional<std::string> environment;
    std::optional<std::string> runner;
    bool bail = false;
    bool allowFocused = false;
    bool forbidOnly = false;
    bool allowStrayErrors = false;
    bool simulate = false;
    bool skipEngineTests = false;
    std::optional<std::string> rojoProject;

    ReporterKind reporter = ReporterKind::Pretty;
    std::optional<std::string> output;
    bool verbose = false;
    bool noColor = false;

    bool watch = false;
    std::optional<std::string> changed;
    std::optional<Shard> shard;
    std::optional<std::string> timings;
    bool shuffle = false;
    std::optional<unsigned> seed;
    std::optional<unsigned> seeds;
    std::optional<double> exploreSeconds;
    std::optional<unsigned> repeat;
    bool update = false;

    std::optional<std::string> saveBaseline;
    std::optional<std::string> baseline;
    std::optional<std::string> compare;
    std::optional<double> maxRegression;
    std::optional<std::string> html;
    bool codegen = false;
    bool profile = false;

    bool coverage = false;
    CoverageFormat coverageFormat = CoverageFormat::Table;
    std::optional<std::string> coverageOutput;
    std::optional<double> min;

    /// As in Lest, asking for a table or a tracefile on stdout does not itself switch coverage on.
    [[nodiscard]] bool wantsCoverage() const
    {
        return coverage || min || coverageOutput || coverageFormat == CoverageFormat::Html;
    }
};

Result<Options> parseOptions(Strings arguments);
/// Fails for flags that contradict each other, or lack one that they need.
Result<> checkCombination(const Options& options);

} // namespace mohs
