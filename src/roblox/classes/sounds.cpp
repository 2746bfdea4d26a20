#include "roblox/classes/classes.h"

#include "roblox/classes/values.h"
#include "roblox/needs_engine.h"
#include "vm/stack.h"

// A sound can be started and stopped. Only the engine knows how long it is, and so how far it has got.
namespace mohs
{

namespace
{

struct Playback
{
    Ticks lookedAt = 0;
    /// The last `TimePosition` that a script set, which is where `Play` begins.
    double start = 0;
};

/// Forgets what playing may have changed by now.
void settle(Instance& sound)
{
    Ticks lookedAt = std::exchange(sound.state.get<Playback>().lookedAt, sound.world.realm.schedule.now());
    const Value* playing = sound.stored(sound.type["Playing"]);
    if (!hasFramePassedSince(sound.world, lookedAt) || (playing && !std::get<bool>(*playing)))
        return;
    sound.forget(sound.type["TimePosition"]);
    if (!sound.stored<bool>("Looped"))
        sound.forget(sound.type["Playing"]);
}

Value getSettled(lua_State* L, Instance& sound, std::string_view property)
{
    settle(sound);
    const Value* value = sound.stored(sound.type[property]);
    if (!value)
        needEngine(L, format("Sound.{}, since {} has been playing", property, sound.name()));
    return *value;
}

Value getPlaying(lua_State* L, Instance& sound)
{
    return getSettled(L, sound, "Playing");
}

void setPlaying(lua_State* L, Instance& sound, const Value& value)
{
    settle(sound);
    sound.store(L, "Playing", value);
}

void setTimePosition(lua_State* L, Instance& sound, const Value& value)
{
    settle(sound);
    sound.state.get<Playback>().start = std::get<double>(value);
    sound.store(L, "TimePosition", value);
}

int change(lua_State* L, bool plays, std::string_view event)
{
    Instance& sound = Instance::self(L, "Sound");
    setPlaying(L, sound, plays);
    if (event == "Played")
        sound.store(L, "TimePosition", sound.state.get<Playback>().start);
    if (event == "Stopped")
        sound.store(L, "TimePosition", 0.0);
    sound.fire(L, event, {sound.get(L, "SoundId")});
    return 0;
}

} // namespace

void addSounds(Behaviours& all)
{
    all.push_back({
        .className = "Sound",
        .methods =
            {{"Play", [](lua_State* L) { return change(L, true, "Played"); }},
             {"Resume", [](lua_State* L) { return change(L, true, "Resumed"); }},
             {"Pause", [](lua_State* L) { return change(L, false, "Paused"); }},
             {"Stop", [](lua_State* L) { return change(L, false, "Stopped"); }}},
        .properties =
            {{"Playing", getPlaying, setPlaying},
             {"IsPlaying", getPlaying},
             {"IsPaused", [](lua_State* L, Instance& sound) { return Value(!std::get<bool>(getPlaying(L, sound))); }},
             {"TimePosition",
              [](lua_State* L, Instance& sound) { return getSettled(L, sound, "TimePosition"); },
              setTimePosition}},
        .views =
            {sameAs("Pitch", "PlaybackSpeed"),
             sameAs("MaxDistance", "RollOffMaxDistance"),
             sameAs("MinDistance", "RollOffMinDistance")},
        .ranges = {{"Volume", 0, 10}},
        .settle = settle,
    });
}

} // namespace mohs
