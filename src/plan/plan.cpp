#include "plan/plan.h"

#include "plan/companions.h"
#include "plan/path_selector.h"
#include "platform/path.h"
#include "project/discovery.h"
#include "project/workspace_settings.h"

#include <map>

namespace mohs
{

namespace
{

/// As the Rojo project sets it for Workspace.
SignalBehavior signalBehaviorOf(const Place* place)
{
    // A place file is not read for this alone.
    const PlaceNode* workspace = place && !place->game().model ? place->game().find("Workspace") : nullptr;
    bool isDeferred = workspace && defersSignals(*workspace);
    return isDeferred ? SignalBehavior::Deferred : SignalBehavior::Immediate;
}

bool isNamedAsSpec(std::string_view file)
{
    static const std::vector<Glob> kSpecs = knownGlobs({kDefaultSpecGlob});
    return matchesSpec(kSpecs, file);
}

/// Whether the suite would include `a/init.luau`, if that were `a.luau`.
bool isFolderModuleOf(const SuiteConfig& suite, std::string_view file)
{
    std::string_view name = path::name(file);
    return isLuauFile(name) && name.starts_with("init.") &&
           matchesAny(suite.include, std::string(path::parent(file)).append(name.substr(name.find('.'))));
}

class Planner
{
public:
    Planner(Project& project, const Inventory& inventory, const Selection& selection)
        : project(project)
        , inventory(inventory)
        , selection(selection)
        , suites(project.config.suites)
    {
        if (selection.benchmarks)
            suites = {{.name = "benchmarks", .include = knownGlobs({kBenchGlob})}};
        else if (suites.empty())
            suites.push_back({.name = "specs", .include = knownGlobs({kDefaultSpecGlob})});
    }

    Result<Plan> make()
    {
        MOHS_CHECK(readArguments());

        std::vector<const SuiteConfig*> chosen = named;
        if (named.empty())
            for (const SuiteConfig& suite : suites)
                if (runsUnnamed(suite))
                    chosen.push_back(&suite);
        for (const SuiteConfig* suite : chosen)
            addSuite(*suite, selectors);

        // A path that only a suite with `default = false` holds is as good as naming that suite.
        std::vector<Selector> unmatched = selectors;
        std::erase_if(unmatched, [](const Selector& selector) { return selector.matched; });
        if (named.empty() && !unmatched.empty())
            for (const SuiteConfig& suite : suites)
                if (!runsUnnamed(suite))
                    addSuite(suite, unmatched);
        for (const Selector& selector : unmatched)
            if (!selector.matched)
                return fail("{}", explainUnmatched(selector));

        if (named.empty())
            noteMatchesLeftOut();
        if (!unsimulatedClientSuite.empty())
            return fail(
                R"(the suite "{}" has side = "client", which needs globals = "simulated" or --simulate)",
                unsimulatedClientSuite
            );
        return finish(chosen);
    }

private:
    struct Selector : PathSelector
    {
        bool matched = false;
    };

    Result<> readArguments()
    {
        for (const std::string& argument : selection.arguments)
        {
            if (auto suite = std::ranges::find(suites, argument, &SuiteConfig::name); suite != suites.end())
            {
                if (std::ranges::find(named, &*suite) == named.end())
                    named.push_back(&*suite);
                continue;
            }

            MOHS_TRY(PathSelector selector, PathSelector::parse(project, selection.folder, argument));
            MOHS_CHECK(selector.followBuild(project, inventory));
            selectors.push_back({std::move(selector)});
        }
        return {};
    }

    [[nodiscard]] bool matches(const Selector& selector, const std::string& file) const
    {
        return selector.matches(file) || (selector.isPart() && selector.matches(inventory.sourceOf(file)));
    }

    /// Each spec that the selector matches, with a suite that includes it, or with null.
    [[nodiscard]] std::map<std::string, const SuiteConfig*> specsMatching(const Selector& selector) const
    {
        std::map<std::string, const SuiteConfig*> specs;
        if (!declaresSuites())
            return specs;
        auto isMatch = [&](const std::string& file)
        { return isLuauFile(file) && !project.config.isSetup(file) && matches(selector, file); };
        for (const SuiteConfig& suite : suites)
            for (const std::string& file : inventory.filesFor(suite.include))
                if (isMatch(file) && matchesSpec(suite.include, file))
                    specs.emplace(file, &suite);
        for (const std::string& file : inventory.files)
            if (isMatch(file) && isNamedAsSpec(file))
                specs.emplace(file, nullptr);
        return specs;
    }

    void noteMatchesLeftOut()
    {
        for (const Selector& selector : selectors)
        {
            if (!selector.isPart())
                continue;
            std::set<std::string> planned = plan.paths();
            for (const auto& [file, suite] : specsMatching(selector))
            {
                if (!suite)
                    inNoSuite.insert(file);
                else if (!planned.contains(file) && !runsUnnamed(*suite))
                    inOtherSuites.emplace(file, suite);
            }
        }
    }

    [[nodiscard]] std::string explainUnmatched(const Selector& selector) const
    {
        for (const auto& [file, suite] : specsMatching(selector))
            if (suite && !named.empty() && std::ranges::find(named, suite) == named.end())
                return format(
                    "no spec file matches {} in the suites that you named. {} is in the suite \"{}\".",
                    selector.argument,
                    inventory.sourceOf(file),
                    suite->name
                );
        if (auto specs = specsMatching(selector); selector.isPart() && !specs.empty())
            return format(
                "{} matches {}, which no suite includes. {}",
                selector.argument,
                inventory.sourceOf(specs.begin()->first),
                describeGlobs(named)
            );
        if (!selector.isPart() || selection.benchmarks)
            return format("no {} file matches {}. {}", kind, selector.argument, describeGlobs(named));
        Strings names;
        for (const SuiteConfig& suite : suites)
            names.push_back(suite.name);
        return format(
            "\"{}\" is no suite, file or folder, and no spec's path holds it. The suites are: {}.{}",
            selector.argument,
            join(names, ", "),
            suggestion(selector.argument, names)
        );
    }

    [[nodiscard]] bool runsUnnamed(const SuiteConfig& suite) const
    {
        BackendKind backend = suite.backend.value_or(project.config.backend);
        bool needsDesktop = backend == BackendKind::Studio || backend == BackendKind::Gargantuan;
        return suite.isDefault || (selection.isContinuousIntegration && !needsDesktop);
    }

    /// Nothing when the selectors leave the file out.
    std::optional<PlannedFile> pick(const std::string& file, std::vector<Selector>& pickers) const
    {
        PlannedFile planned{file, {}};
        bool whole = pickers.empty();
        for (Selector& selector : pickers)
        {
            if (!matches(selector, file))
                continue;
            selector.matched = true;
            whole |= !selector.lines;
            if (selector.lines)
                planned.lines.push_back(*selector.lines);
        }
        if (whole)
            planned.lines.clear();
        return whole || !planned.lines.empty() ? std::optional(std::move(planned)) : std::nullopt;
    }

    /// Where the user declares no suites, a Jest configuration chooses the files of its part of the project.
    bool isSpecOf(const SuiteConfig& suite, const std::string& file)
    {
        if (!isLuauFile(file) || project.config.isSetup(file))
            return false;
        bool matches = matchesSpec(suite.include, file);
        const JestConfig* jest =
            project.config.suites.empty() && !selection.benchmarks ? inventory.jestConfigs.governing(file) : nullptr;
        if (!jest)
            return matches;
        bool isSelected = jest->selects(file);
        leftOutByJest += matches && !isSelected ? 1 : 0;
        return isSelected;
    }

    void addSuite(const SuiteConfig& suite, std::vector<Selector>& pickers)
    {
        std::optional<BackendKind> forced = selection.cloud ? BackendKind::Cloud : selection.backend;
        PlannedSuite planned{
            .name = suite.name,
            .backend = forced.value_or(suite.backend.value_or(project.config.backend)),
            .place = selection.place,
            .fallback = suite.fallback ? suite.fallback : project.config.fallback,
        };
        WorldConfig world = suite.world;
        world.inherit(project.config.world);
        planned.globals = selection.simulates ? Globals::Simulated : world.globals.value_or(project.globals);
        planned.side = world.side.value_or(Side::Server);
        planned.signalBehavior = world.signalBehavior.value_or(signalBehaviorOf(project.place.get()));
        if (planned.side == Side::Client && planned.backend == BackendKind::Native && !planned.isSimulated())
            unsimulatedClientSuite = suite.name;
        planned.style = suite.style;
        planned.setup = project.config.setup;
        appendNew(planned.setup, suite.setup);
        planned.place.inherit(suite.place);
        planned.place.inherit(project.config.place);
        bool ownHostPerFile = planned.backend == BackendKind::Native || planned.backend == BackendKind::Cloud;
        planned.isolation = selection.isolation.value_or(suite.isolation.value_or(
            project.config.isolation.value_or(ownHostPerFile ? Isolation::File : Isolation::Modules)
        ));

        bool localOnly =
            project.layout == Layout::Hexagon && !forced && !suite.backend && planned.backend == BackendKind::Native;
        bool matchedAny = false;
        std::vector<Glob> unmatched = suite.include;
        for (const std::string& path : inventory.filesFor(suite.include))
        {
            bool isSpec = isSpecOf(suite, path);
            matchedAny |= isSpec;
            if (isSpec)
                std::erase_if(unmatched, [&](const Glob& glob) { return matchesSpec(glob, path); });
            else
                noteLeftOut(suite, path);
            std::optional<PlannedFile> file =
                isSpec || (localOnly && !inventory.typeScript && path.ends_with(format(".{}.ts", kind)))
                    ? pick(path, pickers)
                    : std::nullopt;
            if (file && localOnly &&
                (!isSpec || !contains(path::name(folderSpecAsFile(path).value_or(path)), ".local.")))
                ++cloudOnlyFiles;
            else if (file)
                planned.files.push_back(std::move(*file));
        }

        if (!matchedAny && std::ranges::find(named, &suite) != named.end())
            emptyNamedSuites.push_back(&suite);
        if (declaresSuites())
            for (const Glob& glob : unmatched)
                plan.warnings.push_back(format(
                    "the glob {} of the suite \"{}\" matches no spec{}", glob.pattern(), suite.name, suggestOutput(glob)
                ));
        if (!planned.files.empty())
            plan.suites.push_back(std::move(planned));
    }

    [[nodiscard]] std::string suggestOutput(const Glob& glob) const
    {
        if (inventory.typeScript)
            for (const auto& [output, source] : inventory.typeScript->sourcesByOutput())
                if (matchesSpec(glob, source))
                    return format("; include names what is compiled, such as {}", output);
        return "";
    }

    [[nodiscard]] bool declaresSuites() const { return !project.config.suites.empty() && !selection.benchmarks; }

    void noteLeftOut(const SuiteConfig& suite, const std::string& file)
    {
        noteOtherCase(suite, folderSpecAsFile(file).value_or(file));
        if (selection.benchmarks || !selection.arguments.empty())
            return;
        noteScript(file);
        if (!declaresSuites())
            return;
        auto includes = [&](const SuiteConfig& other) { return matchesSpec(other.include, file); };
        if (isNamedAsSpec(file) && std::ranges::none_of(suites, includes))
            inNoSuite.insert(file);
        if (suite.style == Style::Script && isFolderModuleOf(suite, file) && std::ranges::none_of(suites, includes))
            folderScripts.insert(file);
    }

    void noteScript(const std::string& file)
    {
        if (!contains(file, ".spec.") && !contains(file, ".test."))
            return;
        static const std::vector<Glob> kScripts = knownGlobs({"**/*.{spec,test}.{server,client}.{luau,lua}"});
        auto includes = [&](const SuiteConfig& suite) { return matchesSpec(suite.include, file); };
        if (matchesAny(kScripts, file) && std::ranges::none_of(suites, includes))
            scripts.insert(file);
    }

    /// Globs are case-sensitive, and a spec that is silently left out would make a green run a lie.
    void noteOtherCase(const SuiteConfig& suite, std::string_view file)
    {
        size_t dot = file.find('.', file.size() - path::name(file).size());
        if (dot == std::string_view::npos || asciiLower(file.substr(dot)) == file.substr(dot))
            return;
        std::string lower = std::string(file.substr(0, dot)) + asciiLower(file.substr(dot));
        if (isLuauFile(lower) && matchesAny(suite.include, lower))
            misnamed =
                format("{} looks like a spec, but globs are case-sensitive; rename it to {}", file, path::name(lower));
    }

    [[nodiscard]] std::string describeGlobs(const std::vector<const SuiteConfig*>& chosen) const
    {
        Strings patterns;
        for (const SuiteConfig& suite : suites)
            if (chosen.empty() || std::ranges::find(chosen, &suite) != chosen.end())
                for (const Glob& glob : suite.include)
                    patterns.push_back(glob.pattern());
        return format(
            "{} are the files that match {}, outside hidden and package folders.",
            selection.benchmarks ? "Benchmarks" : "Specs",
            join(patterns, " or ")
        );
    }

    Result<Plan> finish(const std::vector<const SuiteConfig*>& chosen)
    {
        if (!misnamed.empty())
            return fail("{}", misnamed);

        if (!emptyNamedSuites.empty())
            return fail(
                "the suite \"{}\" matches no files. {}", emptyNamedSuites[0]->name, describeGlobs({emptyNamedSuites[0]})
            );

        if (!inNoSuite.empty())
            plan.notes.push_back(format(
                "Not run: {} that no suite includes, such as {}.",
                counted(inNoSuite.size(), "spec file"),
                inventory.sourceOf(*inNoSuite.begin())
            ));
        if (!inOtherSuites.empty())
            plan.notes.push_back(format(
                "Not run: {} in suites with default = false, such as {} in \"{}\".",
                counted(inOtherSuites.size(), "matching spec file"),
                inventory.sourceOf(inOtherSuites.begin()->first),
                inOtherSuites.begin()->second->name
            ));
        if (!folderScripts.empty())
            plan.notes.push_back(format(
                "Not run: {} beside the scripts, such as {}. Add it to the suite's include if it is a test.",
                counted(folderScripts.size(), "folder module"),
                inventory.sourceOf(*folderScripts.begin())
            ));
        if (!scripts.empty())
            plan.notes.push_back(format(
                "Not run: {} with .server or .client in the name, such as {}. A spec must be a module.",
                counted(scripts.size(), "spec file"),
                inventory.sourceOf(*scripts.begin())
            ));
        if (leftOutByJest > 0)
            plan.notes.push_back(
                format("Not run: {} that jest.config leaves out.", counted(leftOutByJest, "spec file"))
            );
        std::string cloudNote = format(
            "Not run: {} without .local. in the name; --cloud runs them all.",
            counted(cloudOnlyFiles, format("{} file", kind))
        );
        if (cloudOnlyFiles > 0)
            plan.notes.push_back(cloudNote);
        if (!plan.suites.empty())
            return std::move(plan);
        if (cloudOnlyFiles > 0)
            return fail("nothing runs natively. {}", cloudNote);
        if (chosen.empty())
            return fail("every suite has default = false; name the one to run");
        return fail("found no {} files in {}. {}{}", kind, project.root, describeGlobs(chosen), suggestSuite());
    }

    /// For a project whose tests are named in another way.
    [[nodiscard]] std::string suggestSuite() const
    {
        static const std::vector<Glob> kLikelyTests =
            knownGlobs({"**/{[Tt]est,[Tt]ests,[Ss]pec,[Ss]pecs}{,/*}.{luau,lua}"});
        auto isLikely = [](const std::string& file) { return matchesAny(kLikelyTests, file); };
        auto file = std::ranges::find_if(inventory.files, isLikely);
        if (declaresSuites() || selection.benchmarks || file == inventory.files.end())
            return "";
        auto runner = std::ranges::find_if(
            inventory.files,
            [&](const std::string& each) { return isLikely(each) && asciiLower(path::name(each)).starts_with("test"); }
        );
        return format(
            "\nOther files need a suite in mohs.toml. With the last line, each runs as one test:\n\n"
            "  [suites.tests]\n  include = [\"{}\"]\n  style = \"script\"",
            runner == inventory.files.end() ? *file : *runner
        );
    }

    Project& project;
    const Inventory& inventory;
    const Selection& selection;
    std::string_view kind = selection.benchmarks ? "bench" : "spec";
    std::vector<SuiteConfig> suites;
    std::vector<const SuiteConfig*> named;
    std::vector<const SuiteConfig*> emptyNamedSuites;
    std::vector<Selector> selectors;
    std::set<std::string> inNoSuite;
    std::map<std::string, const SuiteConfig*> inOtherSuites;
    std::set<std::string> scripts;
    std::set<std::string> folderScripts;
    size_t cloudOnlyFiles = 0;
    size_t leftOutByJest = 0;
    std::string unsimulatedClientSuite;
    std::string misnamed;
    Plan plan;
};

void keepToFolder(Plan& plan, const Project& project, const std::string& folder)
{
    auto isInside = [&](const PlannedFile& file)
    { return path::isWithin(file.path, folder) || path::isWithin(file.source, folder); };
    size_t inside = 0;
    for (const PlannedSuite& suite : plan.suites)
        inside += static_cast<size_t>(std::ranges::count_if(suite.files, isInside));
    if (inside == 0 || inside == plan.fileCount())
        return;

    plan.notes.push_back(format(
        R"(Not run: {} outside {}. The project's root is "{}".)",
        counted(plan.fileCount() - inside, "file"),
        folder,
        project.root
    ));
    plan.keepIf([&](const PlannedSuite& /*suite*/, const PlannedFile& file) { return isInside(file); });
    plan.isNarrowed = true;
}

} // namespace

size_t Plan::fileCount() const
{
    size_t count = 0;
    for (const PlannedSuite& suite : suites)
        count += suite.files.size();
    return count;
}

std::set<std::string> Plan::paths() const
{
    std::set<std::string> all;
    for (const PlannedSuite& suite : suites)
        for (const PlannedFile& file : suite.files)
            all.insert(file.path);
    return all;
}

void Plan::keepIf(const std::function<bool(const PlannedSuite&, const PlannedFile&)>& isKept)
{
    for (PlannedSuite& suite : suites)
        std::erase_if(suite.files, [&](const PlannedFile& file) { return !isKept(suite, file); });
    std::erase_if(suites, [](const PlannedSuite& suite) { return suite.files.empty(); });
}

void Plan::dropEngineSuites()
{
    std::erase_if(suites, [](const PlannedSuite& suite) { return runsInEngine(suite.backend); });
}

Result<Plan> makePlan(Project& project, const Inventory& inventory, const Selection& selection)
{
    MOHS_TRY(Plan plan, Planner(project, inventory, selection).make());
    plan.configModules = inventory.jestConfigs.files();
    MOHS_CHECK(attachCompanions(project, inventory, plan));
    if (selection.keepsToFolder && selection.arguments.empty() && selection.folder != project.root)
        keepToFolder(plan, project, project.relative(selection.folder));
    return plan;
}

} // namespace mohs
