#include "cli/options.h"

#include "cli/completions.h"

#include <CLI/CLI.hpp>

namespace mohs
{

namespace
{

constexpr std::string_view kUsage = R"(Mohs tests, benchmarks and simulates Luau and Roblox code.

Usage:
  mohs [run|test] [SUITE|PATH|PATH:LINE...]   Run tests
  mohs bench [FILTER...]                      Time the benchmarks whose path holds FILTER
  mohs list [SUITE|PATH...]                   Show the tests without running them
  mohs merge FILE...                          Join the JSON reports of shards
  mohs init                                   Set up this project

Flags may stand before or after the command. Exit 0: all held. 1: something failed. 2: the run could not be done.
)";

constexpr std::array<std::pair<std::string_view, Command>, 6> kCommands = {{
    {"run", Command::Run},
    {"test", Command::Run},
    {"list", Command::List},
    {"bench", Command::Bench},
    {"merge", Command::Merge},
    {"init", Command::Init},
}};

/// In the help of a flag that takes one of a few names.
constexpr std::string_view kBeforeChoices = ": ";

class HelpFormatter final : public CLI::Formatter
{
public:
    std::string make_help(const CLI::App* app, std::string /*name*/, CLI::AppFormatMode mode) const override
    {
        return std::string(kUsage) + make_groups(app, mode);
    }
};

/// Declaring every flag takes a tenth of a small run, so at first only those that the arguments may mean are.
struct Parser
{
    CLI::App app{"", "mohs"};
    /// Null for all flags.
    const Strings* arguments = nullptr;

    [[nodiscard]] bool mayNeed(std::string_view names) const
    {
        auto mayMean = [&](std::string_view argument)
        {
            return argument.starts_with("--") ? argument.starts_with(names.substr(names.find("--")))
                                              : argument.starts_with('-') && contains(argument, names.substr(1, 1));
        };
        return !arguments || std::ranges::any_of(*arguments, mayMean);
    }
};

/// Declares flags under a heading of the help.
class Flags
{
public:
    Flags(Parser& parser, std::string group)
        : parser(parser)
        , group(std::move(group))
    {
    }

    void toggle(const std::string& names, bool& target, const std::string& help)
    {
        if (parser.mayNeed(names))
            parser.app.add_flag_callback(names, [&target] { target = true; }, help)->group(group);
    }

    /// `read` takes the value of each time that the flag is given. It returns what is wrong with them, as a phrase that
    /// follows the flag's name.
    void values(
        const std::string& names,
        const std::string& kind,
        const std::string& help,
        std::function<Result<>(const Strings&)> read
    )
    {
        if (!parser.mayNeed(names))
            return;
        CLI::callback_t callback = [names, read = std::move(read)](const CLI::results_t& words)
        {
            if (Result<> accepted = read(words); !accepted)
                throw CLI::ValidationError(format("{} {}", names.substr(names.find("--")), accepted.error().message));
            return true;
        };
        parser.app.add_option(names, callback, help)->type_name(kind)->group(group)->take_all();
    }

    /// A flag that takes one value. A second one is refused, since dropping either could turn a check off.
    void value(
        const std::string& names,
        const std::string& kind,
        const std::string& help,
        std::function<Result<>(const std::string&)> read
    )
    {
        auto readOne = [read = std::move(read)](const Strings& words) -> Result<>
        {
            for (const std::string& word : words)
                if (word != words[0])
                    return fail(R"(is given twice, as "{}" and "{}"; give one of them)", words[0], word);
            return read(words[0]);
        };
        values(names, kind, help, readOne);
    }

    void text(
        const std::string& names, const std::string& kind, std::optional<std::string>& target, const std::string& help
    )
    {
        auto read = [&target](const std::string& word) -> Result<>
        {
            target = word;
            return {};
        };
        value(names, kind, help, read);
    }

    void texts(const std::string& names, const std::string& kind, Strings& target, const std::string& help)
    {
        auto read = [&target](const Strings& words) -> Result<>
        {
            appendNew(target, words);
            return {};
        };
        values(names, kind, help, read);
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
        value(names, "NAME", format("{}{}{}", help, kBeforeChoices, choices), read);
    }

private:
    Parser& parser;
    std::string group;
};

Result<Shard> parseShard(const std::string& word)
{
    std::vector<std::string_view> parts = split(word, '/');
    int64_t index = parseInteger(parts[0]).value_or(0);
    int64_t count = parts.size() == 2 ? parseInteger(parts[1]).value_or(0) : 0;
    if (index < 1 || index > count || count > 10000)
        return fail("takes I/N, such as 2/4, with I from 1 to N and N at most 10000, not \"{}\"", word);
    return Shard{static_cast<unsigned>(index), static_cast<unsigned>(count)};
}

Result<double> parsePercent(const std::string& word, double max)
{
    char* end = nullptr;
    double percent = std::strtod(word.c_str(), &end);
    std::string_view rest = end;
    if (end == word.c_str() || (!rest.empty() && rest != "%") || !(percent >= 0 && percent <= max))
        return fail("takes a percentage from 0 to {}, not \"{}\"", max, word);
    return percent;
}

Result<double> parseDuration(const std::string& word)
{
    constexpr std::array<std::pair<std::string_view, double>, 5> kUnits = {
        {{"ms", 0.001}, {"s", 1}, {"", 1}, {"m", 60}, {"h", 3600}}
    };
    char* end = nullptr;
    double amount = std::strtod(word.c_str(), &end);
    for (auto [unit, seconds] : kUnits)
        if (unit == end && amount > 0 && amount < 1e9)
            return amount * seconds;
    return fail("takes a time such as 30s, 10m or 2h, not \"{}\"", word);
}

/// Flags that only set something else, or nothing.
struct Shorthands
{
    std::optional<ReporterKind> reporter;
    bool json = false;
    bool version = false;
    bool yes = false;
    std::optional<Shell> completions;
};

void declareFlags(Parser& parser, Options& options, Shorthands& shorthands)
{
    Flags select(parser, "Selecting");
    select.texts("-t,--filter", "TEXT", options.filters, "Only tests whose full name holds TEXT; may be repeated");
    select.text(
        "--changed", "REF", options.changed, "Only specs that the changes since the merge base with REF could break"
    );
    select.value(
        "--shard",
        "I/N",
        "Only the Ith of N parts",
        [&](const std::string& word) { return parseShard(word).map([&](Shard shard) { options.shard = shard; }); }
    );
    select.text("--timings", "FILE", options.timings, "Balance the shards by this earlier JSON report");
    select.text("--config", "FILE", options.config, "Use FILE, and its folder as the root");
    select.toggle("--allow-focused", options.allowFocused, "Let .only narrow the whole run and pass");
    select.toggle("--forbid-only", options.forbidOnly, "Fail on .only, whatever else allows it");

    Flags run(parser, "Running");
    run.toggle("-w,--watch", options.watch, "Run again what each save affects");
    run.toggle("-u,--update", options.update, "Rewrite snapshots that differ, and remove obsolete ones");
    run.toggle("--shuffle", options.shuffle, "Run the tests in a random order");
    run.count("--seed", options.seed, UINT32_MAX, "Try this seed alone; with --shuffle, repeat that order");
    run.count("--seeds", options.seeds, UINT32_MAX, "Try the first N seeds in each Sim.explore and Sim.property");
    run.value(
        "--explore-for",
        "DURATION",
        "Go on with more seeds for this long in each, such as 30s, 10m or 2h",
        [&](const std::string& word)
        { return parseDuration(word).map([&](double seconds) { options.exploreSeconds = seconds; }); }
    );
    run.count("--repeat", options.repeat, 100000, "Run each file N times");
    run.choice<BackendKind>("--backend", options.backend, "Run every suite on");
    run.toggle("--cloud", options.cloud, "Run every spec through Open Cloud");
    run.choice<Isolation>("--isolation", options.isolation, "What each file has to itself");
    run.count("-j,--workers", options.workers, 1024, "Files to run at once (default: one per core)");
    run.count("--timeout-ms", options.timeoutMs, INT32_MAX, "Time limit of each test (default: 5000)");
    run.toggle("--bail", options.bail, "Stop at the first failure");
    run.text("--project", "FILE", options.rojoProject, "The Rojo project that script and game come from");
    run.toggle("--simulate", options.simulate, "Run each spec on a simulated server, with Vector3, Enum and Instances");
    run.toggle("--skip-engine-tests", options.skipEngineTests, "Skip the tests that need the Roblox engine");
    run.toggle("--allow-stray-errors", options.allowStrayErrors, "Make an error on a spawned thread a warning");

    Flags report(parser, "Reporting");
    report.choice<ReporterKind>("--reporter", shorthands.reporter, "The report's format");
    report.toggle("--json", shorthands.json, "Short for --reporter json");
    report.text("-o,--output", "FILE", options.output, "Write the report to FILE, and a readable one to stderr");
    report.toggle("-v,--verbose", options.verbose, "Show every test and its output");
    report.toggle("--no-color", options.noColor, "Plain text, as NO_COLOR also asks");

    Flags bench(parser, "Benchmarks");
    bench.text("--save-baseline", "NAME", options.saveBaseline, "Keep these timings as NAME");
    bench.text("--baseline", "NAME", options.baseline, "Compare with the timings kept as NAME");
    bench.text("--compare", "REF", options.compare, "Time the git revision REF in turns with the working tree");
    bench.value(
        "--max-regression",
        "PCT",
        "Fail when a benchmark is surely more than PCT slower",
        [&](const std::string& word)
        { return parsePercent(word, 10000).map([&](double percent) { options.maxRegression = percent; }); }
    );
    bench.toggle("--codegen", options.codegen, "Compile every module to machine code");
    bench.text("--html", "FILE", options.html, "Also write a page with plots");
    bench.toggle("--profile", options.profile, "Write a flame graph and a speedscope file; for tests too");

    Flags cloud(parser, "Roblox places");
    cloud.text("--place", "NAME", options.place, "Use [places.NAME]");
    cloud.text("--environment", "NAME", options.environment, "Use the places of [environments.NAME]");
    cloud.count("--place-version", options.placeVersion, INT32_MAX, "Run on this saved version; also --version N");
    cloud.toggle("--published", options.published, "Run on the newest version, with --isolation run");
    cloud.text("--runner", "PATH", options.runner, "Ignored: the runner travels with each task");

    Flags coverage(parser, "Coverage");
    coverage.toggle("--coverage", options.coverage, "Measure lines and functions");
    coverage.value(
        "--min",
        "PCT",
        "Fail below this share of lines",
        [&](const std::string& word)
        { return parsePercent(word, 100).map([&](double percent) { options.min = percent; }); }
    );
    coverage.choice<CoverageFormat>("--coverage-format", options.coverageFormat, "The coverage report's format");
    coverage.text("--coverage-output", "FILE", options.coverageOutput, "Where an lcov or html report goes");

    // Lest's init asks questions, and ours has none.
    Flags(parser, "").toggle("-y,--yes", shorthands.yes, "");
    parser.app.set_help_flag("-h,--help", "Show this help")->group("Other");
    Flags(parser, "Other").toggle("-V,--version", shorthands.version, "Show the version of Mohs");
    Flags(parser, "Other")
        .choice<Shell>("--completions", shorthands.completions, "Print the script that completes flags in");
}

std::string completionsFor(Shell shell, const CLI::App& app)
{
    Strings commands;
    for (const auto& [name, command] : kCommands)
        commands.emplace_back(name);
    std::vector<FlagSummary> flags;
    for (const CLI::Option* option :
         app.get_options([](const CLI::Option* each) { return !each->get_group().empty(); }))
    {
        FlagSummary& flag = flags.emplace_back(
            FlagSummary{option->get_lnames()[0], option->get_description(), option->get_expected() > 0}
        );
        if (size_t colon = flag.help.find(kBeforeChoices);
            option->get_type_name() == "NAME" && colon != std::string::npos)
            for (std::string_view choice : split(std::string_view(flag.help).substr(colon + 1), ','))
                flag.choices.emplace_back(trim(choice));
    }
    return completionScript(shell, commands, flags);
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

/// Last first, as CLI11 takes them. `--version` asks for ours, unless a number follows it.
Strings reversedArguments(Strings arguments)
{
    for (size_t i = 0; i < arguments.size(); ++i)
        if (arguments[i].starts_with("--version=") ||
            (arguments[i] == "--version" && i + 1 < arguments.size() && parseInteger(arguments[i + 1])))
            arguments[i].insert(2, "place-");
    std::ranges::reverse(arguments);
    return arguments;
}

Result<Options> parseWith(const Strings& reversed, bool declaresAll)
{
    Options options;
    Shorthands shorthands;
    Parser parser{.arguments = declaresAll ? nullptr : &reversed};
    CLI::App& app = parser.app;
    app.allow_extras();
    declareFlags(parser, options, shorthands);
    try
    {
        app.parse(Strings(reversed));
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
    if (shorthands.version)
        return Options{.command = Command::Print, .text = "mohs " MOHS_VERSION "\n"};
    if (shorthands.completions)
        return Options{.command = Command::Print, .text = completionsFor(*shorthands.completions, app)};
    options.reporter = shorthands.reporter.value_or(shorthands.json ? ReporterKind::Json : ReporterKind::Pretty);
    if (shorthands.json && options.reporter != ReporterKind::Json)
        return fail("--json and --reporter ask for different reports; give one of them");
    MOHS_CHECK(checkCombination(options));
    return options;
}

} // namespace

Result<Options> parseOptions(Strings arguments)
{
    // Help, completions and the hint for a mistyped flag need them all.
    Strings reversed = reversedArguments(std::move(arguments));
    Result<Options> options = parseWith(reversed, false);
    return options && options->command != Command::Print ? options : parseWith(reversed, true);
}

} // namespace mohs
