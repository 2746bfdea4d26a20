#include "modules/bundler.h"

#include "modules/resolver.h"
#include "modules/syntax.h"
#include "platform/luau_literal.h"

#include <random>
#include <utility>

namespace mohs
{

namespace
{

/// The user's modules see these as locals, which the harness sets. The last are TestEZ's.
const Strings& shadowedNames()
{
    static const Strings kNames = {
        "task",   "os",       "print",         "warn",           "_G",        "pcall",
        "xpcall", "describe", "describeFOCUS", "describeSKIP",   "fdescribe", "xdescribe",
        "it",     "itFOCUS",  "itSKIP",        "itFIXME",        "fit",       "xit",
        "expect", "fail",     "beforeAll",     "beforeEach",     "afterEach", "afterAll",
        "FOCUS",  "SKIP",     "FIXME",         "HACK_NO_XPCALL",
    };
    return kNames;
}

constexpr std::string_view kOpening =
    "local __mohsRun, __mohsHits, __mohsShadow = {}, {}, nil "
    "local function __mohsHit(counter) __mohsHits[counter] = (__mohsHits[counter] or 0) + 1 end\n";

/// The framework loads once, by ids that the bundler has resolved.
constexpr std::string_view kStart = R"(
for id, run in __mohsRun do bundle.modules[id].run = run end
bundle.hits, bundle.shadow = __mohsHits, __mohsShadow
local loaded = {}
local function requireFramework(id)
	local module = bundle.modules[id]
	loaded[id] = loaded[id] or module.run(function(request) return requireFramework(module.requests[request]) end)
	return loaded[id]
end
local globals = { print = print, require = function(target) return require(target) end, task = task, game = game, Instance = Instance }
return requireFramework(1)(bundle.host, globals, bundle, requireFramework)
)";

Json number(size_t value)
{
    return static_cast<double>(value);
}

} // namespace

std::string Bundle::mapLines(std::string_view text, std::string_view chunk) const
{
    std::string mapped;
    std::string marker = std::string(chunk) + ':';
    for (size_t at = chunk.empty() ? std::string_view::npos : text.find(marker); at != std::string_view::npos;
         at = text.find(marker))
    {
        std::string_view rest = text.substr(at + marker.size());
        std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
        int64_t line = parseInteger(digits).value_or(0);
        auto part = std::ranges::find_if(
            parts, [&](const Part& each) { return each.firstLine <= line && line <= each.lastLine; }
        );
        mapped.append(text.substr(0, at));
        mapped += part == parts.end() || line == 0 ? format("@mohs/bundle:{}", digits)
                                                   : format("{}:{}", part->module->name, line - part->firstLine + 1);
        text = rest.substr(digits.size());
    }
    mapped.append(text);

    for (const Part& part : parts)
        if (!part.placeName.empty() && contains(mapped, part.placeName))
            mapped = replaceAll(mapped, part.placeName + ':', part.module->name + ':');
    return mapped;
}

Bundler::Bundler(ModuleCache& modules, const BundleSettings& settings)
    : modules(modules)
    , settings(settings)
    , hasPlace(
          modules.project.place && (settings.backend == BackendKind::Cloud || settings.backend == BackendKind::Studio)
      )
{
    include(modules.get("@mohs/hosts/init"));
}

const PlaceNode* Bundler::instanceOf(const Module& module) const
{
    return hasPlace && !module.embedded ? modules.project.place->instanceOf(module.path) : nullptr;
}

Result<> Bundler::scan(Entry& entry)
{
    Module& module = *entry.module;
    Result<std::string> source = modules.sourceOf(module);
    if (!source)
        return fail("cannot read {}: {}", module.name, source.error().message);
    Syntax syntax(*source);
    MOHS_CHECK(syntax.check(module.name));
    SourceFacts facts = gatherFacts(*syntax.parsed.root);
    entry.asksForNative = std::ranges::any_of(
        syntax.parsed.hotcomments,
        [](const Luau::HotComment& comment) { return comment.header && comment.content == "native"; }
    );
    entry.source = source->starts_with("#!") ? "--" + source->substr(2) : std::move(*source);

    if (int line = runsInEngine(settings.backend) ? facts.builtRequestLine : facts.computedRequestLine)
        return fail(
            "{}:{}: the {} backend bundles modules beforehand, so it cannot follow a computed require",
            module.name,
            line,
            nameOf(settings.backend)
        );
    for (const std::string& request : facts.requests)
    {
        Result<Module*> required = modules.resolve(module, request);
        if (required)
            entry.requests.emplace_back(request, *required);
        else if (!runtimeProviding(request))
            return fail("{}: cannot require \"{}\": {}", module.name, request, required.error().message);
    }
    for (const std::string& request : facts.possibleRequests)
        if (Result<Module*> required = modules.resolve(module, request))
            entry.requests.emplace_back(request, *required);

    entry.mayLoadAnything = hasPlace && facts.computesRequests && !module.embedded;
    for (InstanceRoute& route : facts.routes)
    {
        if (Module* required = hasPlace ? modules.follow(module, route) : nullptr)
            entry.possible.push_back(required);
        if (hasPlace && route.leadsToJestGlobals())
            entry.jestRoutes.push_back(std::move(route));
    }
    return {};
}

const Bundler::Entry& Bundler::read(Module& module)
{
    auto [known, isNew] = entries.try_emplace(&module);
    if (isNew)
    {
        known->second.module = &module;
        known->second.status = scan(known->second);
    }
    return known->second;
}

Result<> Bundler::check(Module& module, std::set<Module*>& seen)
{
    if (sound.contains(&module) || !seen.insert(&module).second)
        return {};
    const Entry& entry = read(module);
    MOHS_CHECK(Result<>(entry.status));
    for (const auto& [request, required] : entry.requests)
        MOHS_CHECK(check(*required, seen));
    return {};
}

size_t Bundler::include(Module& module)
{
    auto [known, isNew] = ids.try_emplace(&module, included.size() + 1);
    size_t id = known->second;
    if (!isNew)
        return id;

    included.push_back(&module);
    const Entry& entry = read(module);
    for (const auto& [request, required] : entry.requests)
        include(*required);
    for (Module* required : entry.possible)
        include(*required);
    if (entry.mayLoadAnything && !std::exchange(includesWholePlace, true))
    {
        const PlaceNode* top = instanceOf(module);
        while (top && top->parent)
            top = top->parent;
        includeWholePlace(top ? *top : modules.project.place->game());
    }
    return id;
}

void Bundler::includeWholePlace(const PlaceNode& instance)
{
    if (Module* module = modules.moduleOf(instance.opened()))
        include(*module);
    for (const PlaceNode* child : instance.opened().children)
        includeWholePlace(*child);
}

Result<> Bundler::add(const RunnerOptions& options)
{
    std::vector<Module*> roots = {&modules.inProject(options.path)};
    for (const std::string& companion : options.companions.all())
        roots.push_back(&modules.inProject(companion));

    std::set<Module*> seen;
    for (Module* root : roots)
        MOHS_CHECK(check(*root, seen));
    sound.merge(seen);
    for (Module* root : roots)
        include(*root);
    // Their functions get a style's globals, which only the bundle's own modules can see.
    specs.insert(roots.begin(), roots.end());
    files.push_back(options.toJson());
    return {};
}

Json Bundler::describe(const Entry& entry, const Bundle::Part& part)
{
    Json::Object requests;
    for (const auto& [request, required] : entry.requests)
        requests.emplace_back(request, number(ids.at(required)));
    Json::Object fields = {
        {"path", entry.module->name},
        {"requests", std::move(requests)},
        {"firstLine", static_cast<double>(part.firstLine)},
        {"lastLine", static_cast<double>(part.lastLine)},
    };

    if (const PlaceNode* instance = instanceOf(*entry.module))
    {
        Strings names = instance->names();
        const PlaceNode* service = instance;
        while (service->parent && service->parent->className != "DataModel")
            service = service->parent;
        // A file that the project leaves out has no service of its own.
        if (service->parent)
            names[0] = service->className;
        else
            names.insert(names.begin(), "ServerStorage");
        fields.emplace_back("location", Json::Array(names.begin(), names.end()));
        fields.emplace_back("prefersPlace", !part.placeName.empty());
    }
    return fields;
}

void Bundler::appendPart(Bundle& bundle, const Entry& entry)
{
    size_t id = ids.at(entry.module);
    Bundle::Part& part = bundle.parts[id - 1];
    part.module = entry.module;
    part.asksForNative = entry.asksForNative;
    const PlaceNode* instance = instanceOf(*entry.module);
    if (settings.prefersPlace && instance && instance->isWithin(modules.project.place->game()) &&
        !specs.contains(entry.module))
        part.placeName = instance->fullName();
    if (!part.placeName.empty() && settings.omitsPlaceModules)
        return;

    std::string source = entry.status ? entry.source : format("error({}, 0)", luauString(entry.status.error().message));
    if (entry.module->isMeasured && entry.status)
    {
        Instrumented instrumented = instrument(source, counterCount + 1);
        part.firstCounter = counterCount + 1;
        part.counters = std::move(instrumented.counters);
        counterCount += part.counters.size();
        source = std::move(instrumented.source);
    }

    part.firstLine = lineCount + 1;
    part.lastLine = part.firstLine + static_cast<int>(std::ranges::count(source, '\n'));
    lineCount = part.lastLine + 1;
    bundle.script.append(format("__mohsRun[{}] = function(require, script, ...) ", id))
        .append(source)
        .append("\nend\n");
}

Bundle Bundler::finish()
{
    std::random_device random;
    Bundle bundle{
        format(
            "--!optimize {}\n{}\n{}", modules.settings.optimizationLevel, settings.isNative ? "--!native" : "", kOpening
        ),
        format("@@mohs{:08x}{:08x}#", random(), random()),
        std::vector<Bundle::Part>(included.size())
    };
    lineCount = 3;

    // The framework comes first, out of reach of the shadows.
    for (Module* module : included)
        if (module->embedded)
            appendPart(bundle, read(*module));
    bundle.script += format("do local {0} = {0} function __mohsShadow(values) ", join(shadowedNames(), ", "));
    for (const std::string& name : shadowedNames())
        bundle.script += format("{0} = values.{0} or {0} ", name);
    bundle.script += "end\n";
    ++lineCount;
    for (Module* module : included)
        if (!module->embedded)
            appendPart(bundle, read(*module));

    Json::Array described;
    Json::Array jestRoutes;
    for (Module* module : included)
    {
        described.push_back(describe(read(*module), bundle.parts[described.size()]));
        for (const InstanceRoute& route : read(*module).jestRoutes)
        {
            Json::Array steps = {number(route.startsAtGame ? 0 : described.size())};
            const PlaceNode* at = instanceOf(*module);
            for (const InstanceRoute::Step& step : route.steps)
            {
                const PlaceNode* goal =
                    step.kind == InstanceRoute::Step::Ancestor && at ? at->findAncestor(step.name) : nullptr;
                for (; goal && at != goal; at = at->parent)
                    steps.emplace_back(std::string(".."));
                if (!goal)
                    steps.emplace_back(step.kind == InstanceRoute::Step::Parent ? ".." : step.name);
            }
            jestRoutes.emplace_back(std::move(steps));
        }
    }

    auto jest = ids.find(&modules.get(kJestGlobals));
    Json::Object data = {
        {"host", std::string(nameOf(settings.backend))},
        {"token", Json::Array{bundle.token.substr(0, 4), bundle.token.substr(4)}},
        {"modules", std::move(described)},
        {"files", std::move(files)},
        {"events", Json::Array(settings.events.begin(), settings.events.end())},
        {"sharesModules", settings.sharesModules},
        {"hasGlobalFocus", settings.hasGlobalFocus},
        {"jestRoutes", std::move(jestRoutes)},
        {"jestGlobals", jest == ids.end() ? Json() : number(jest->second)},
    };
    bundle.script.append("end\nlocal bundle = ").append(luauLiteral(std::move(data))).append(kStart);
    return bundle;
}

} // namespace mohs
