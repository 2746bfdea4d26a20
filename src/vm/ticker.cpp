#include "vm/ticker.h"

#include <lua.h>

#include <condition_variable>
#include <mutex>
#include <thread>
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

    Clockwork() { std::thread(&Clockwork::run, this).detach(); }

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
    // Never destroyed: waiting for the thread to end would take a tenth of a small run.
    static auto* instance = new Clockwork();
    return *instance;
}

} // namespace

Ticker::Ticker(lua_State* L, Interrupt interrupt)
    : state(L)
    , interrupt(interrupt)
{
    std::scoped_lock lock(clockwork().mutex);
    clockwork().tickers.push_back(this);
    clockwork().wake.notify_one();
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
