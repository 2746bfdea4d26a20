#include "project/config.h"

#include "project/toml_table.h"

namespace mohs
{

namespace
{

void readId(TomlTable& table, std::string_view key, std::string& id)
{
    std::optional<std::string> text = table.integerOrString(key);
    if (text && parseInteger(*text).value_or(0) <= 0)
        table.reject(key, "must be a positive whole number");
    id = text.value_or("");
}

PlaceConfig readPlaceFields(TomlTable table, std::string_view fileKey)
{
    PlaceConfig place;
    readId(table, "universe_id", place.universeId);
    readId(table, "place_id", place.placeId);
    place.file = table.string(fileKey).value_or("");
    place.rojo = table.string("rojo").value_or("");
    place.build = table.strings("build").value_or(Strings());
    return place;
}

/// The `place` of the root or of a suite, with Lest's older `cloud` table behind it.
PlaceConfig readPlace(TomlTable& owner)
{
    PlaceConfig place = readPlaceFields(owner.table("place"), "file");
    if (owner.isRenamed("cloud", "place, with place_file as file"))
        place.inherit(readPlaceFields(owner.table("cloud"), "place_file"));
    return place;
}

template<typename Enum>
std::optional<Enum> readName(TomlTable& table, std::string_view key)
{
    std::optional<std::string> word = table.string(key);
    if (!word)
        return std::nullopt;
    Result<Enum> value = parseName<Enum>(*word);
    if (!value)
        table.reject(key, value.error().message);
    return value.value_or(Enum{});
}

std::optional<BackendKind> readFallback(TomlTable& table)
{
    std::optional<BackendKind> fallback = readName<BackendKind>(table, "fallback");
    if (fallback && fallback != BackendKind::Cloud && fallback != BackendKind::Studio)
        table.reject("fallback", R"(must be "cloud" or "studio")");
    return fallback;
}

std::map<std::string, PlaceConfig> readNamedPlaces(TomlTable owner)
{
    std::map<std::string, PlaceConfig> named;
    TomlTable places = owner.table("places");
    for (const std::string& name : places.keys())
        named[name] = readPlaceFields(places.table(name), "file");
    return named;
}

std::optional<std::vector<Glob>> readGlobs(TomlTable& table, std::string_view key)
{
    std::optional<Strings> patterns = table.strings(key);
    if (!patterns)
        return std::nullopt;
    if (patterns->empty() && key == "include")
        table.reject(key, "is empty, so it would match nothing");

    std::vector<Glob> globs;
    for (std::string_view pattern : *patterns)
    {
        if (Result<Glob> glob = Glob::parse(pattern.substr(pattern.starts_with("./") ? 2 : 0)))
            globs.push_back(std::move(*glob));
        else
            table.reject(key, format("has a bad glob \"{}\": {}", pattern, glob.error().message));
    }
    return globs;
}

Strings readSetup(TomlTable& table)
{
    Strings files;
    for (const std::string& entry : table.strings("setup").value_or(Strings()))
    {
        std::string file = replaceAll(entry, "\\", "/");
        files.push_back(file.substr(file.starts_with("./") ? 2 : 0));
    }
    return files;
}

WorldConfig readWorld(TomlTable& table)
{
    return {
        readName<Globals>(table, "globals"),
        readName<Side>(table, "side"),
        readName<SignalBehavior>(table, "signal_behavior"),
    };
}

SuiteConfig readSuite(TomlTable& suites, const std::string& name)
{
    TomlTable table = suites.table(name);
    std::optional<std::vector<Glob>> include = readGlobs(table, "include");
    if (!include)
        suites.reject(name, R"(needs a list of globs, such as include = ["src/**/*.spec.luau"])");

    return {
        .name = name,
        .include = std::move(include).value_or(std::vector<Glob>()),
        .backend = readName<BackendKind>(table, "backend"),
        .isolation = readName<Isolation>(table, "isolation"),
        .isDefault = table.boolean("default").value_or(true),
        .place = readPlace(table),
        .fallback = readFallback(table),
        .world = readWorld(table),
        .style = readName<Style>(table, "style").value_or(Style::Spec),
        .setup = readSetup(table),
    };
}

/// Our own settings are understood at the top level and under `[settings]`.
void readSettings(TomlTable& table, Config& config)
{
    if (auto isolation = readName<Isolation>(table, "isolation"))
        config.isolation = isolation;
    if (auto layout = readName<Layout>(table, "layout"))
        config.layout = layout;
    WorldConfig world = readWorld(table);
    world.inherit(config.world);
    config.world = world;
    if (auto fallback = readFallback(table))
        config.fallback = fallback;
    config.allowStrayErrors = table.boolean("allow_stray_errors").value_or(config.allowStrayErrors);
    appendNew(config.setup, readSetup(table));
    config.readsJestConfigs = table.boolean("jest_config").value_or(config.readsJestConfigs);
}

void readRoot(TomlTable& root, Config& config)
{
    TomlTable suites = root.table("suites");
    for (const std::string& name : suites.keys())
        config.suites.push_back(readSuite(suites, name));

    TomlTable settings = root.table("settings");
    readSettings(root, config);
    readSettings(settings, config);
    if (root.isRenamed("backend", "settings.backend"))
        config.backend = readName<BackendKind>(root, "backend").value_or(config.backend);
    config.backend = readName<BackendKind>(settings, "backend").value_or(config.backend);
    config.timeoutMs = static_cast<double>(settings.integer("timeout_ms", 0, INT64_MAX).value_or(5000));
    config.workers = static_cast<unsigned>(settings.integer("workers", 0, 1024).value_or(0));
    config.memoryMb = static_cast<size_t>(settings.integer("memory_mb", 1, 1 << 20).value_or(2048));
    if (settings.string("core"))
        settings.warn("core", "is ignored: the framework is built into Mohs");

    TomlTable coverage = root.table("coverage");
    config.coverage.include = readGlobs(coverage, "include").value_or(std::vector<Glob>());
    config.coverage.exclude = readGlobs(coverage, "exclude");
    config.coverage.min = coverage.number("min", 0, 100);

    config.place = readPlace(root);
    if (settings.isRenamed("rojo", "place.rojo"))
        config.place.inherit({.rojo = settings.string("rojo").value_or("")});
    config.namedPlaces[""] = readNamedPlaces(root);
    TomlTable environments = root.table("environments");
    for (const std::string& name : environments.keys())
        config.namedPlaces[name] = readNamedPlaces(environments.table(name));
    config.studioExecutable = root.table("studio").string("executable").value_or("");
    config.gargantuanBinary = root.table("gargantuan").string("binary").value_or("");
}

} // namespace

Result<size_t> parseChoice(std::string_view word, std::span<const std::string_view> names)
{
    if (auto name = std::ranges::find(names, word); name != names.end())
        return static_cast<size_t>(name - names.begin());

    Strings choices(names.begin(), names.end());
    return fail("cannot be \"{}\"; the choices are {}.{}", word, join(choices, ", "), suggestion(word, choices));
}

void PlaceConfig::inherit(const PlaceConfig& other)
{
    for (auto field : {&PlaceConfig::universeId, &PlaceConfig::placeId, &PlaceConfig::file, &PlaceConfig::rojo})
        if ((this->*field).empty())
            this->*field = other.*field;
    if (build.empty())
        build = other.build;
}

void WorldConfig::inherit(const WorldConfig& other)
{
    globals = globals ? globals : other.globals;
    side = side ? side : other.side;
    signalBehavior = signalBehavior ? signalBehavior : other.signalBehavior;
}

bool Config::isSetup(std::string_view file) const
{
    auto isIn = [&](const Strings& files) { return std::ranges::find(files, file) != files.end(); };
    return isIn(setup) || std::ranges::any_of(suites, isIn, &SuiteConfig::setup);
}

Result<PlaceConfig> choosePlace(
    const Config& config, const std::optional<std::string>& environment, const std::optional<std::string>& name
)
{
    std::map<std::string, PlaceConfig> places;
    if (environment && (environment->empty() || !config.namedPlaces.contains(*environment)))
        return fail("the configuration has no [environments.{}]", *environment);
    // An environment's fields come before those that all environments share.
    for (const std::string& layer : {environment.value_or(""), std::string()})
        if (auto named = config.namedPlaces.find(layer); named != config.namedPlaces.end())
            for (const auto& [placeName, place] : named->second)
                places[placeName].inherit(place);

    if (name && places.contains(*name))
        return places[*name];
    if (!name && places.size() == 1 && (environment || config.place.placeId.empty()))
        return places.begin()->second;
    if (!name && !environment)
        return PlaceConfig();

    Strings names;
    for (const auto& [placeName, place] : places)
        names.push_back(placeName);
    return fail(
        "--place must name one of the configuration's places: {}",
        names.empty() ? "it has no [places.NAME]" : join(names, ", ")
    );
}

Result<Config> parseConfig(std::string_view text, const std::string& name)
{
    MOHS_TRY(TomlTable root, TomlTable::parse(text, name));
    Config config;
    readRoot(root, config);
    MOHS_TRY(config.warnings, root.finish());
    return config;
}

} // namespace mohs
