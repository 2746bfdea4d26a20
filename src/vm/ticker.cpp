#include "vm/ticker.h"

#include "platform/system.h"

#include <lua.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace mohs
{

namespace
{

struct Clockwork
{
    std::mutex mutex;
    std::condition_variable wake;
    std::vector<const Ticker*> tickers;

    const double madeAt = monotonicSeconds();
    bool isRunning = false;

    [[noreturn]] void run()
    {
        while (true)
        {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            std::unique_lock lock(mutex);
            for (const Ticker* ticker : tickers)
                ticker->tick();
            wake.wait(lock, [this] { return !tickers.empty(); });
        }
    }
};

Clockwork& clockwork()
{
    // Never destroyed, since its thread never ends.
    static auto* instance = new Clockwork();
    return *instance;
}

/// Starting and ending the thread would take a tenth of a small run. Until a first tick is due, each VM looks at the
/// clock itself now and then.
void startWhenDue(lua_State* L, int /*gc*/)
{
    constexpr unsigned kSafepointsPerLook = 8;
    thread_local unsigned safepoints = 0;
    if (++safepoints % kSafepointsPerLook != 0 || monotonicSeconds() - clockwork().madeAt < 0.001)
        return;
    std::scoped_lock lock(clockwork().mutex);
    Ticker::setInterrupt(L, nullptr);
    if (!std::exchange(clockwork().isRunning, true))
        std::thread(&Clockwork::run, &clockwork()).detach();
}

} // namespace

Ticker::Ticker(lua_State* L, Interrupt interrupt)
    : state(L)
    , interrupt(interrupt)
{
    std::scoped_lock lock(clockwork().mutex);
    clockwork().tickers.push_back(this);
    clockwork().wake.notify_one();
    if (!clockwork().isRunning)
        setInterrupt(state, startWhenDue);
}

Ticker::~Ticker()
{
    std::scoped_lock lock(clockwork().mutex);
    std::erase(clockwork().tickers, this);
    setInterrupt(state, nullptr);
}

void Ticker::tick() const
{
    setInterrupt(state, interrupt);
}

void Ticker::setInterrupt(lua_State* L, Interrupt interrupt)
{
    // Luau documents this one field as safe to set from any thread.
    __atomic_store_n(&lua_callbacks(L)->interrupt, interrupt, __ATOMIC_RELAXED);
}

} // namespace mohs
