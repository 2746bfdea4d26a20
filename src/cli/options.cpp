#include "cli/options.h"

#include <CLI/CLI.hpp>

namespace mohs
{

namespace
{

constexpr std::string_view kUsage = R"(Mohs tests Luau and Roblox code.

Usage:
  mohs [run|test] [SUITE|PATH|PATH:LINE...]   Run tests
  mohs list [SUITE|PATH...]                   Show the tests without running them

Flags may stand before or after the command. Exit 0: all held. 1: something failed. 2: the run could not be done.
)";

constexpr std::array<std::pair<std::string_view, Command>, 3> kCommands = {{
    {"run", Command::Run},
    {"test", Command::Run},
    {"list", Command::List},
}};

class HelpFormatter final : public CLI::Formatter
{
public:
    std::string make_help(const CLI::App* app, std::string /*name*/, CLI::AppFormatMode mode) const override
    {
        return std::string(kUsage) + make_groups(app, mode);
    }
};

/// Declares flags under a heading of the help.
class Flags
{
public:
    Flags(CLI::App& app, std::string group)
        : app(app)
        , group(std::move(group))
    {
    }

    void toggle(const std::string& names, bool& target, const std::string& help)
    {
        app.add_flag_callback(names, [&target] { target = true; }, help)->group(group);
    }

    /// `read` returns what is wrong with the value, as a phrase that follows the flag's name.
    void value(
        const std::string& names,
        const std::string& kind,
        const std::string& help,
        std::function<Result<>(const std::string&)> read
    )
    {
        CLI::callback_t callback = [names, read = std::move(read)](const CLI::results_t& values)
        {
            if (Result<> accepted = read(values.back()); !accepted)
                throw CLI::ValidationError(format("{} {}", names.substr(names.find("--")), accepted.error().message));
            return true;
        };
        app.add_option(names, callback, help)->type_name(kind)->group(group)->take_last();
    }

    void text(
        const std::string& names, const std::string& kind, std::optional<std::string>& target, const std::string& help
    )
    {
        value(names, kind, help, [&target](const std::string& word) { return target = word, Result<>(); });
    }

    void count(const std::string& names, std::optional<unsigned>& target, unsigned max, const std::string& help)
    {
        auto read = [&target, max](const std::string& word) -> Result<>
        {
            int64_t number = parseInteger(word).value_or(0);
            if (number < 1 || number > max)
                return fail("takes a whole number from 1 to {}, not \"{}\"", max, word);
            target = static_cast<unsigned>(number);
            return {};
        };
        value(names, "N", help, read);
    }

    template<typename Enum, typename Target>
    void choice(const std::string& names, Target& target, const std::string& help)
    {
        std::string choices = join(Strings(kNames<Enum>.begin(), kNames<Enum>.end()), ", ");
        auto read = [&target](const std::string& word)
        { return parseName<Enum>(word).map([&](Enum chosen) { target = chosen; }); };
        value(names, "NAME", format("{}: {}", help, choices), read);
    }

private:
    CLI::App& app;
    std::string group;
};

void declareFlags(CLI::App& app, Options& options, bool& json, bool& version)
{
    Flags select(app, "Selecting");
    select.text("-t,--filter", "TEXT", options.filter, "Only tests whose full name holds TEXT");
    select.text("--config", "FILE", options.config, "Use FILE, and its folder as the root");
    select.toggle("--allow-focused", options.allowFocused, "Let .only narrow the whole run and pass");
    select.toggle("--forbid-only", options.forbidOnly, "Fail on .only, whatever else allows it");

    Flags run(app, "Running");
    run.choice<BackendKind>("--backend", options.backend, "Run every suite on");
    run.toggle("--cloud", options.cloud, "Run every spec through Open Cloud");
    run.choice<Isolation>("--isolation", options.isolation, "What each file has to itself");
    run.count("-j,--workers", options.workers, 1024, "Files to run at once (default: one per core)");
    run.count("--timeout-ms", options.timeoutMs, INT32_MAX, "Time limit of each test (default: 5000)");
    run.toggle("--bail", options.bail, "Stop at the first failure");
    run.toggle("--allow-stray-errors", options.allowStrayErrors, "Make an error on a spawned thread a warning");

    Flags report(app, "Reporting");
    report.choice<ReporterKind>("--reporter", options.reporter, "The report's format");
    report.toggle("--json", json, "Short for --reporter json");
    report.text("-o,--output", "FILE", options.output, "Write the report to FILE, and a readable one to stderr");
    report.toggle("-v,--verbose", options.verbose, "Show every test and its output");
    report.toggle("--no-color", options.noColor, "Plain text, as NO_COLOR also asks");

    app.set_help_flag("-h,--help", "Show this help")->group("Other");
    Flags(app, "Other").toggle("-V,--version", version, "Show the version of Mohs");
}

Result<> takeArguments(const CLI::App& app, Options& options)
{
    bool flagsEnded = false;
    for (const std::string& argument : app.remaining())
    {
        if (argument == "--" && !std::exchange(flagsEnded, true))
            continue;
        if (argument.starts_with('-') && !flagsEnded)
        {
            Strings known;
            for (const CLI::Option* option : app.get_options())
                known.push_back(option->get_name());
            return fail("there is no flag {}.{}", argument, suggestion(argument.substr(0, argument.find('=')), known));
        }
        options.arguments.push_back(argument);
    }

    for (const auto& [name, command] : kCommands)
    {
        if (!options.arguments.empty() && options.arguments[0] == name)
        {
            options.command = command;
            options.arguments.erase(options.arguments.begin());
            break;
        }
    }
    return {};
}

} // namespace

Result<Options> parseOptions(int argc, const char* const* argv)
{
    Options options;
    bool json = false;
    bool version = false;
    CLI::App app("", "mohs");
    app.allow_extras();
    declareFlags(app, options, json, version);
    try
    {
        app.parse(argc, argv);
    }
    catch (const CLI::CallForHelp&)
    {
        app.formatter(std::make_shared<HelpFormatter>());
        app.get_formatter()->column_width(28);
        return Options{.command = Command::Print, .text = app.help()};
    }
    catch (const CLI::Error& error)
    {
        return fail("{}", error.what());
    }

    MOHS_CHECK(takeArguments(app, options));
    if (version)
        return Options{.command = Command::Print, .text = "mohs " MOHS_VERSION "\n"};
    if (json)
        options.reporter = ReporterKind::Json;
    if (options.cloud && options.backend.value_or(BackendKind::Cloud) != BackendKind::Cloud)
        return fail("--cloud and --backend ask for different backends; give one of them");
    return options;
}

} // namespace mohs
