#include "cli/advice.h"

#include "platform/path.h"
#include "project/package_tools.h"

namespace mohs
{

namespace
{

/// A project that is not set up shows it early, and each look may read a file.
constexpr size_t kMostFailuresRead = 200;

bool holdsAny(std::string_view text, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool holdsFile(const PlannedSuite& suite, const std::string& path)
{
    return std::ranges::find(suite.files, path, &PlannedFile::path) != suite.files.end();
}

} // namespace

Advice::Advice(Project& project, const Inventory& inventory, const Plan& plan)
    : project(project)
    , inventory(inventory)
    , plan(plan)
{
}

void Advice::note(const FileResult& file)
{
    for (const TestResult& test : file.tests)
    {
        if (test.failures.empty())
            continue;
        std::scoped_lock lock(mutex);
        if (++failuresSeen > kMostFailuresRead)
            return;
        for (const PlannedSuite& suite : plan.suites)
            if (holdsFile(suite, file.path))
                note(test, suite);
    }
}

void Advice::note(const TestResult& test, const PlannedSuite& suite)
{
    const Failure& failure = test.failures[0];
    const std::string& message = failure.message;
    lacksSimulation |= contains(message, "--simulate has it");
    lacksClient |= contains(message, "can only be used on a client");
    lacksRunner |= test.isStage && contains(message, "attempt to call missing method") &&
                   holdsAny(asciiLower(message), {"'describe'", "'test'", "'it'", "'beforeeach'"});
    if (holdsAny(message, {"is not a valid member of", "cannot require", "require takes", "WaitForChild"}))
        missingModules += message;
    if (suite.backend != BackendKind::Native || !contains(message, "attempt to index nil"))
        return;

    std::string line = lineAt(failure.location);
    if (suite.globals == Globals::Plain)
        lacksTree |= holdsAny(line, {"script.", "script:", "script[", "game.", "game:", "workspace.", "workspace:"});
    else if (holdsAny(line, {"require", "Packages", "FindFirst"}))
        missingModules += line;
    lacksClient |= suite.isSimulated() && suite.side == Side::Server && contains(line, "LocalPlayer");
}

std::string Advice::lineAt(const Location& location) const
{
    std::string source = readTextFile(project.absolute(location.file)).value_or("");
    std::vector<std::string_view> lines = splitLines(source);
    size_t index = static_cast<size_t>(location.line) - 1;
    return index < lines.size() ? std::string(lines[index]) : "";
}

std::string Advice::explainPlainGlobals() const
{
    std::string_view cause = "Mohs found no Rojo project that maps the specs";
    auto isPlain = [](const SuiteConfig& suite) { return suite.world.globals == Globals::Plain; };
    if (project.config.world.globals || std::ranges::any_of(project.config.suites, isPlain))
        cause = R"(the configuration says globals = "plain")";
    else if (project.followsLest())
        cause = "a lest.toml means plain globals";
    return format(
        R"(`script` and `game` are nil because {}. To have them, put globals = "roblox" at the top of {}, or pass --simulate.)",
        cause,
        project.configFile.empty() ? "mohs.toml" : path::name(project.configFile)
    );
}

std::optional<std::string> Advice::findRunnerThatSetsGlobals() const
{
    static const std::vector<Glob> kRunners =
        knownGlobs({"**/*.server.{luau,lua}", "**/{run*,*runner*,spec,test,tests}.{luau,lua}"});
    for (const std::string& file : inventory.files)
    {
        std::string name = asciiLower(file);
        if (!holdsAny(name, {"test", "spec"}) || !matchesAny(kRunners, name))
            continue;
        std::string source = readTextFile(project.absolute(file)).value_or("");
        auto setsGlobal = [](std::string_view line) { return trim(line).starts_with("_G.") && contains(line, " = "); };
        if (holdsAny(source, {"TestBootstrap", "runCLI"}) && std::ranges::any_of(splitLines(source), setsGlobal))
            return file;
    }
    return std::nullopt;
}

Strings Advice::give() const
{
    if (failuresSeen == 0)
        return {};
    bool lacksModule = !missingModules.empty();
    Strings advice = lacksModule ? adviseOnInstalling(project.tree, project.root, missingModules) : Strings();
    if (const Place* place = project.place.get(); lacksModule && advice.empty() && place && !place->rivals.empty())
        advice.push_back(format(
            R"(The tree came from {}. For another, put a line such as place.rojo = "{}" at the top of mohs.toml.)",
            project.relative(place->projectFile),
            project.relative(place->rivals[0])
        ));
    if (lacksTree)
        advice.push_back(explainPlainGlobals());
    if (lacksSimulation)
        advice.emplace_back(
            R"(To simulate the engine in every run, put globals = "simulated" at the top of mohs.toml.)"
        );
    if (lacksClient)
        advice.emplace_back(
            R"(Specs run on a server. To run them on a client, put side = "client" at the top of mohs.toml.)"
        );
    if (lacksRunner)
        advice.emplace_back(
            R"(If these files are for a runner of your own, include only that, in a suite with style = "script".)"
        );

    auto hasSetup = [](const PlannedSuite& suite) { return !suite.setup.empty() || suite.style == Style::Script; };
    std::optional<std::string> runner =
        std::ranges::any_of(plan.suites, hasSetup) ? std::nullopt : findRunnerThatSetsGlobals();
    if (runner)
        advice.push_back(format(
            "{} sets globals before the tests, and Mohs does not run it. If they matter, set them in a module, and "
            R"(put setup = ["path/to/module.luau"] at the top of mohs.toml.)",
            *runner
        ));
    return advice;
}

} // namespace mohs
