#pragma once

#include "project/config.h"

namespace mohs
{

enum class Command : uint8_t
{
    Run,
    List,
    /// `Options::text` is all that there is to do: help, or the version.
    Print,
};

enum class ReporterKind : uint8_t
{
    Pretty,
    Json,
    Junit,
};

template<>
inline constexpr std::array<std::string_view, 3> kNames<ReporterKind>{"pretty", "json", "junit"};

struct Options
{
    Command command = Command::Run;
    std::string text;
    Strings arguments;

    std::optional<std::string> config;
    std::optional<std::string> filter;
    std::optional<BackendKind> backend;
    std::optional<Isolation> isolation;
    std::optional<unsigned> workers;
    std::optional<unsigned> timeoutMs;
    bool cloud = false;
    bool bail = false;
    bool allowFocused = false;
    bool forbidOnly = false;
    bool allowStrayErrors = false;

    ReporterKind reporter = ReporterKind::Pretty;
    std::optional<std::string> output;
    bool verbose = false;
    bool noColor = false;
};

Result<Options> parseOptions(int argc, const char* const* argv);

} // namespace mohs
