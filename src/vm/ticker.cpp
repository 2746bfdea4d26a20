#include "vm/ticker.h"

#include <lua.h>

namespace mohs
{

Ticker::Subscription::Subscription(Ticker& ticker, lua_State* L, Interrupt interrupt)
    : ticker(ticker)
    , state(L)
    , interrupt(interrupt)
{
    std::scoped_lock lock(ticker.mutex);
    ticker.subscriptions.push_back(this);
}

Ticker::Subscription::~Subscription()
{
    std::scoped_lock lock(ticker.mutex);
    std::erase(ticker.subscriptions, this);
    lua_callbacks(state)->interrupt = nullptr;
}

Ticker::Ticker()
    : thread([this] { run(); })
{
}

Ticker::~Ticker()
{
    {
        std::scoped_lock lock(mutex);
        stopping = true;
    }
    wake.notify_one();
    thread.join();
}

void Ticker::run()
{
    std::unique_lock lock(mutex);
    while (!wake.wait_for(lock, std::chrono::milliseconds(1), [this] { return stopping; }))
        for (const Subscription* subscription : subscriptions)
            // Luau documents this one field as safe to set from any thread.
            lua_callbacks(subscription->state)->interrupt = subscription->interrupt;
}

} // namespace mohs
