#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

struct lua_State;

namespace mohs
{

/// Once a millisecond, makes each running VM call a function at its next safepoint. Between ticks a VM has no
/// interrupt set, so deadlines and sampling cost its loops nothing.
class Ticker
{
public:
    using Interrupt = void (*)(lua_State* L, int gc);

    /// Ticks a VM for as long as it lives.
    class Subscription
    {
    public:
        Subscription(Ticker& ticker, lua_State* L, Interrupt interrupt);
        Subscription(const Subscription&) = delete;
        Subscription& operator=(const Subscription&) = delete;
        ~Subscription();

    private:
        friend class Ticker;

        Ticker& ticker;
        lua_State* state;
        Interrupt interrupt;
    };

    Ticker();
    Ticker(const Ticker&) = delete;
    Ticker& operator=(const Ticker&) = delete;
    ~Ticker();

private:
    void run();

    std::mutex mutex;
    std::condition_variable wake;
    bool stopping = false;
    std::vector<Subscription*> subscriptions;
    std::thread thread;
};

} // namespace mohs
