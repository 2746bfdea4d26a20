#include "roblox/frame_signals.h"

#include "vm/runtime.h"

#include <ranges>

namespace mohs
{

namespace
{

constexpr size_t kHeartbeat = FrameSignals::kNames.size() - 1;
constexpr size_t kStepped = 4;
static_assert(FrameSignals::kNames[kStepped] == "Stepped");

bool isListenedTo(const Signal* signal)
{
    return signal->hasListeners() && !signal->realm.isDead;
}

} // namespace

void FrameSignals::add(Signal& signal)
{
    Realm& realm = signal.realm;
    if (!realm.schedule.frameListeners)
        realm.schedule.frameListeners = std::make_unique<FrameSignals>();
    auto phase = static_cast<size_t>(std::ranges::find(kNames, signal.name) - kNames.begin());
    static_cast<FrameSignals&>(*realm.schedule.frameListeners).phases[phase].push_back(&signal);

    signal.isOfFrames = true;
    signal.onConnect = [&realm](lua_State* /*L*/)
    {
        realm.runtime.clock.use(realm.schedule);
        realm.schedule.wantFrames();
    };
}

void FrameSignals::firePhase(lua_State* L, size_t phase, double seconds)
{
    std::vector<Signal*>& signals = phases[phase];
    bool hasDead = false;
    // A handler may add signals, which wait for the next frame.
    for (size_t i = 0, count = signals.size(); i < std::min(count, signals.size()); ++i)
    {
        Signal& signal = *signals[i];
        hasDead |= signal.realm.isDead;
        if (!isListenedTo(&signal))
            continue;
        if (phase == kStepped)
            lua_pushnumber(L, signal.realm.time(L, TimeKind::Game));
        lua_pushnumber(L, seconds);
        signal.fire(L, phase == kStepped ? 2 : 1);
        signal.realm.runtime.scheduler.runDeferred(L);
    }
    if (hasDead)
        std::erase_if(signals, [](const Signal* signal) { return signal->realm.isDead; });
}

void FrameSignals::fire(lua_State* L, double seconds, bool isHeartbeat)
{
    size_t end = isHeartbeat ? phases.size() : kHeartbeat;
    for (size_t phase = isHeartbeat ? kHeartbeat : 0; phase < end; ++phase)
        if (!phases[phase].empty())
            firePhase(L, phase, seconds);
}

bool FrameSignals::isEmpty() const
{
    return std::ranges::none_of(std::views::join(phases), isListenedTo);
}

size_t FrameSignals::countWaiting(lua_State* L) const
{
    size_t count = 0;
    for (const Signal* signal : std::views::join(phases))
        count += signal->countWaiting(L);
    return count;
}

void FrameSignals::disconnectAll(lua_State* L)
{
    for (Signal* signal : std::views::join(phases))
        signal->disconnectAll(L);
}

} // namespace mohs
