#pragma once

#include "modules/instrumenter.h"
#include "modules/module_cache.h"
#include "modules/runner_options.h"

#include <set>

namespace mohs
{

/// One self-contained script, and what it takes to read its reports in the user's terms.
struct Bundle
{
    struct Part
    {
        Module* module = nullptr;
        /// Its lines in the script.
        int firstLine = 0;
        int lastLine = 0;
        /// Its full name, when the place's copy may run instead.
        std::string placeName;
        /// It says `--!native`, which has no effect inside a bundle.
        bool asksForNative = false;
        size_t firstCounter = 0;
        std::vector<Instrumented::Counter> counters;
    };

    std::string script;
    std::string token;
    /// A module's id in the script is its index here, plus one.
    std::vector<Part> parts;

    /// Rewrites each `chunk:line`, and each such reference to a module of the place, as `file:line`.
    [[nodiscard]] std::string mapLines(std::string_view text, std::string_view chunk) const;
};

struct BundleSettings
{
    BackendKind backend = BackendKind::Lune;
    /// Modules that the Rojo project maps are required from the place, when it has them.
    bool prefersPlace = false;
    /// Such modules are left out of the script, so the place must have them.
    bool omitsPlaceModules = false;
    bool sharesModules = false;
    bool hasGlobalFocus = false;
    bool isNative = false;
    /// The events that the harness is to pass on.
    Strings events;
};

/// Gathers spec files and all that they require. Each module becomes a function of one script, which is the only form
/// that every host can run: some have no `loadstring`, and none lets a module's `require` be replaced.
class Bundler
{
public:
    Bundler(ModuleCache& modules, const BundleSettings& settings);

    /// Adds a spec with the files that load beside it, and the runner's options for it. When something in them cannot
    /// be bundled, says what and where, and adds nothing.
    Result<> add(const RunnerOptions& options);

    Bundle finish();

private:
    struct Entry
    {
        Module* module = nullptr;
        std::string source;
        std::vector<std::pair<std::string, Module*>> requests;
        /// Loaded on a condition that only the run can tell, so one that is broken fails only if it is required.
        std::vector<Module*> possible;
        std::vector<InstanceRoute> jestRoutes;
        bool mayLoadAnything = false;
        bool asksForNative = false;
        Result<> status;
    };

    const Entry& read(Module& module);
    Result<> scan(Entry& entry);
    Result<> check(Module& module, std::set<Module*>& seen);
    size_t include(Module& module);
    void includeWholePlace(const PlaceNode& instance);
    [[nodiscard]] const PlaceNode* instanceOf(const Module& module) const;
    [[nodiscard]] Json describe(const Entry& entry, const Bundle::Part& part);
    void appendPart(Bundle& bundle, const Entry& entry);

    ModuleCache& modules;
    BundleSettings settings;
    bool hasPlace;
    std::unordered_map<Module*, Entry> entries;
    std::vector<Module*> included;
    std::unordered_map<Module*, size_t> ids;
    std::set<Module*> specs;
    std::set<Module*> sound;
    Json::Array files;
    bool includesWholePlace = false;
    int lineCount = 0;
    size_t counterCount = 0;
};

} // namespace mohs
