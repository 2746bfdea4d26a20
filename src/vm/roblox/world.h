#pragma once

#include "project/instance.h"
#include "vm/roblox/signals.h"

#include <array>
#include <deque>
#include <map>

namespace mohs
{

/// What a VM adds to the project's tree as it runs.
struct World
{
    /// In the order that a frame fires them; sleeping threads wake before the last.
    static constexpr std::array<std::string_view, 7> kFrameSignals = {
        "RenderStepped", "PreRender", "PreAnimation", "Stepped", "PreSimulation", "PostSimulation", "Heartbeat"
    };

    /// Services that the project does not mention, and package folders that are not installed.
    std::map<std::pair<const Instance*, std::string>, Instance> standIns;
    std::deque<Instance> bindables;
    std::unordered_map<const Instance*, Signal> bindableSignals;
    std::array<Signal, kFrameSignals.size()> frameSignals;

    /// Drops all but the stand-ins, which the saved VM may refer to.
    void restore();

    [[nodiscard]] bool hasFrameListeners() const;
    /// Fires the signals that come before the sleepers wake, or the one after.
    void fireFrame(lua_State* L, double seconds, bool isHeartbeat);
    /// Returns how many threads were waiting for a frame.
    size_t disconnectFrames(lua_State* L);
};

} // namespace mohs
