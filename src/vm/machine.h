#pragma once

#include "vm/arena.h"
#include "vm/coverage_counter.h"
#include "vm/hot_functions.h"
#include "vm/module_finder.h"
#include "vm/runtime.h"

namespace mohs
{

/// One worker's embedded VM, which runs spec files one after another. It keeps what outlasts a file, and gives each
/// file a VM as fresh as the isolation asks for.
class Machine
{
public:
    struct Outcome
    {
        FileResult result;
        /// As `Determinism::WhenSimulating` allows. The result is then of no use.
        bool isGivenUp = false;
        /// Under `evaluateOnly`, the module's value.
        Json value;
    };

    Machine(ModuleCache& modules, MachineSettings settings);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    ~Machine();

    /// `randomSeed` is where `math.random` starts in a deterministic VM.
    Outcome runFile(const RunnerOptions& options, uint64_t randomSeed = 0);

    /// A fully deterministic VM loads its file once, so it must be told when the options change.
    void forgetLoadedFile() { loadedFile.reset(); }

    /// Loads a module and returns its value as data, with each Instance as `{ instance = names, file = path }`.
    Result<Json> evaluate(const std::string& path, double timeoutMs);

    /// Changes with the bytecode of the user's modules that the last file loaded.
    [[nodiscard]] uint64_t codeHash() const { return runtime->loader.codeHash(); }

    /// Leaves the VM ready for a file, and returns its main thread.
    Result<lua_State*> prepare();

    ModuleCache& modules;
    const MachineSettings settings;
    Arena arena;
    ModuleFinder finder;
    HotFunctions hotFunctions;
    CoverageCounter coverage;

private:
    /// A VM at one moment: its memory, and what C++ knew of that.
    struct Image
    {
        Arena::Image memory;
        Runtime::Image runtime;
    };

    /// A VM whose file has just loaded. Each seed of a search starts from here, since loading the file again would give
    /// just the same, and costs more the more tests it has.
    struct LoadedFile
    {
        Image image;
        Recorder recorder;
        CoverageCounter::Tracked measured;
        Ref runTests;
    };

    Result<> create();
    std::optional<Image> takeImage();
    void restore(const Image& image, bool willCopy);
    void seedRandom(uint64_t seed);
    Result<Ref> load(FileRun& file, uint64_t randomSeed);

    lua_State* state = nullptr;
    std::optional<Runtime> runtime;
    /// With the framework loaded, and nothing else.
    std::optional<Image> fresh;
    /// Unset until the file has been loaded once, and empty inside when that could not be kept.
    std::optional<std::optional<LoadedFile>> loadedFile;
};

} // namespace mohs
