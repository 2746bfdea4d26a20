#include "explore/explorer.h"

#include "explore/search.h"
#include "platform/system.h"

namespace mohs
{

namespace
{

class SearchingSimulator final : public Simulator
{
public:
    SearchingSimulator(Runtime& runtime, Explorer& explorer)
        : Simulator(runtime)
        , explorer(explorer)
    {
    }

    void pushLibrary(lua_State* L) override
    {
        Simulator::pushLibrary(L);
        setFunctions(L, {{"search", search}});
    }

private:
    static int search(lua_State* L)
    {
        auto& self = static_cast<SearchingSimulator&>(of(L));
        self.explorer.search(self.runtime, std::string(checkText(L, 1)), static_cast<uint64_t>(luaL_checknumber(L, 2)));
        if (wasInterrupted())
            raise(L, "interrupted");
        return 0;
    }

    Explorer& explorer;
};

} // namespace

Explorer::Explorer(ModuleCache& modules, MachineSettings settings, SearchSettings search, unsigned workers)
    : modules(modules)
    , settings(search)
    , workers(workers)
    , machineSettings(std::move(settings))
    , runners(workers)
{
}

Explorer::~Explorer() = default;

std::unique_ptr<Extension> Explorer::makeExtension(Runtime& runtime)
{
    return std::make_unique<SearchingSimulator>(runtime, *this);
}

TrialRunner& Explorer::runner(unsigned worker)
{
    if (!runners[worker])
        runners[worker] = std::make_unique<TrialRunner>(modules, machineSettings);
    return *runners[worker];
}

void Explorer::search(Runtime& runtime, const std::string& fullName, uint64_t seeds)
{
    std::scoped_lock lock(mutex);
    // The wait for another file's search is no part of this test's time.
    runtime.file().caseStartedAt = monotonicSeconds();
    runSearch(*this, runtime, fullName, seeds);
}

void Explorer::deliverCoverage(const CoverageCounter::Deliver& receive)
{
    for (const auto& each : runners)
        if (each)
            each->machine.coverage.deliver(receive);
}

} // namespace mohs
