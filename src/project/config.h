#pragma once

#include "project/glob.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace mohs
{

enum class BackendKind : uint8_t
{
    Native,
    Lune,
    Lute,
    Cloud,
    Studio,
    Gargantuan,
};

/// Whether tests there run in a game engine, which is slow to start and holds more than the project's modules.
inline bool runsInEngine(BackendKind backend)
{
    return backend == BackendKind::Cloud || backend == BackendKind::Studio || backend == BackendKind::Gargantuan;
}

enum class Isolation : uint8_t
{
    /// Each file has its own VM, process or task.
    File,
    /// Files share a host, and each loads its modules afresh.
    Modules,
    /// Files share everything.
    Run,
};

/// Where a simulated spec runs.
enum class Side : uint8_t
{
    Server,
    Client,
};

enum class SignalBehavior : uint8_t
{
    Immediate,
    Deferred,
};

enum class Globals : uint8_t
{
    Plain,
    Roblox,
    Simulated,
};

enum class Layout : uint8_t
{
    Standard,
    Hexagon,
};

/// How a suite's files hold their tests.
enum class Style : uint8_t
{
    /// Each declares them, in whichever way the framework recognises.
    Spec,
    /// Each is one test.
    Script,
};

/// The words for an enumeration's values, in their order.
template<typename Enum>
inline constexpr std::array<std::string_view, 0> kNames{};
template<>
inline constexpr std::array<std::string_view, 6> kNames<BackendKind>{
    "native", "lune", "lute", "cloud", "studio", "gargantuan"
};
template<>
inline constexpr std::array<std::string_view, 3> kNames<Isolation>{"file", "modules", "run"};
template<>
inline constexpr std::array<std::string_view, 3> kNames<Globals>{"plain", "roblox", "simulated"};
template<>
inline constexpr std::array<std::string_view, 2> kNames<Side>{"server", "client"};
template<>
inline constexpr std::array<std::string_view, 2> kNames<SignalBehavior>{"immediate", "deferred"};
template<>
inline constexpr std::array<std::string_view, 2> kNames<Layout>{"standard", "hexagon"};
template<>
inline constexpr std::array<std::string_view, 2> kNames<Style>{"spec", "script"};

template<typename Enum>
std::string_view nameOf(Enum value)
{
    return kNames<Enum>[static_cast<size_t>(value)];
}

/// The index of `word` in `names`, or an error that lists them.
Result<size_t> parseChoice(std::string_view word, std::span<const std::string_view> names);

template<typename Enum>
Result<Enum> parseName(std::string_view word)
{
    return parseChoice(word, kNames<Enum>).map([](size_t index) { return static_cast<Enum>(index); });
}

/// A Roblox place. Empty fields are unset.
struct PlaceConfig
{
    std::string universeId;
    std::string placeId;
    std::string file;
    std::string rojo;
    /// The command that makes `file`.
    Strings build;

    /// Whether `file` is the game's source, and no product of a build.
    [[nodiscard]] bool hasSavedFile() const { return !file.empty() && build.empty(); }
    /// Takes from `other` each field that is unset here.
    void inherit(const PlaceConfig& other);
};

/// What a spec sees of Roblox on the native backend. A suite may set each, and so may the whole project.
struct WorldConfig
{
    std::optional<Globals> globals;
    std::optional<Side> side;
    std::optional<SignalBehavior> signalBehavior;

    /// Takes from `other` each field that is unset here.
    void inherit(const WorldConfig& other);
};

struct SuiteConfig
{
    std::string name;
    std::vector<Glob> include;
    std::optional<BackendKind> backend;
    std::optional<Isolation> isolation;
    bool isDefault = true;
    PlaceConfig place;
    std::optional<BackendKind> fallback;
    WorldConfig world;
    Style style = Style::Spec;
    /// Modules that run before each file, after those of the whole project.
    Strings setup;
};

struct CoverageConfig
{
    /// Empty when the user gave none.
    std::vector<Glob> include;
    std::optional<std::vector<Glob>> exclude;
    std::optional<double> min;
};

/// The contents of `mohs.toml` or `lest.toml`.
struct Config
{
    std::vector<SuiteConfig> suites;
    BackendKind backend = BackendKind::Native;
    std::optional<Isolation> isolation;
    std::optional<Layout> layout;
    WorldConfig world;
    double timeoutMs = 5000;
    /// 0 means one for each core.
    unsigned workers = 0;
    size_t memoryMb = 2048;
    bool allowStrayErrors = false;
    /// Modules that run before each file, relative to the root.
    Strings setup;
    bool readsJestConfigs = true;
    CoverageConfig coverage;
    PlaceConfig place;
    /// `[places.NAME]` under the name "", and `[environments.ENV.places.NAME]` under ENV.
    std::map<std::string, std::map<std::string, PlaceConfig>> namedPlaces;
    /// Where files run again that need the engine.
    std::optional<BackendKind> fallback;
    std::string studioExecutable;
    std::string gargantuanBinary;
    Strings warnings;

    /// Whether the project or any suite has this file in its `setup`, which makes it neither a spec nor measured.
    [[nodiscard]] bool isSetup(std::string_view file) const;
};

/// What `--place` and `--environment` choose. Either may be left out when that leaves one choice.
Result<PlaceConfig> choosePlace(
    const Config& config, const std::optional<std::string>& environment, const std::optional<std::string>& name
);

/// `name` is the file as messages should call it.
Result<Config> parseConfig(std::string_view text, const std::string& name);

} // namespace mohs
