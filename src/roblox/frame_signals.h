#pragma once

#include "roblox/signal.h"

#include <array>

namespace mohs
{

/// RunService's frame signals, for all the realms of one schedule.
class FrameSignals final : public FrameListeners
{
public:
    /// In the order that a frame fires them. Sleeping threads wake before the last.
    static constexpr std::array<std::string_view, 8> kNames = {
        "BindToRenderStep",
        "RenderStepped",
        "PreRender",
        "PreAnimation",
        "Stepped",
        "PreSimulation",
        "PostSimulation",
        "Heartbeat"
    };

    /// Has the signal's schedule fire it. It has one of those names, and lives as long as its realm.
    static void add(Signal& signal);

    void fire(lua_State* L, double seconds, bool isHeartbeat) override;
    [[nodiscard]] bool isEmpty() const override;
    [[nodiscard]] size_t countWaiting(lua_State* L) const override;
    void disconnectAll(lua_State* L) override;

private:
    void firePhase(lua_State* L, size_t phase, double seconds);

    /// As `kNames`.
    std::array<std::vector<Signal*>, kNames.size()> phases;
};

} // namespace mohs
