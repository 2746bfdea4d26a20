#include "roblox/classes/classes.h"

#include "roblox/classes/values.h"
#include "roblox/enums.h"
#include "roblox/frame_signals.h"
#include "roblox/members.h"
#include "roblox/types/tween_info.h"
#include "roblox/types/tweening.h"
#include "vm/stack.h"

// A tween that is playing listens for frames, as a script could.
namespace mohs
{

namespace
{

struct Goal
{
    const Slot* property;
    Value from;
    Value to;
};

struct TweenState
{
    std::vector<Goal> goals;
    Ticks elapsed = 0;
    Ticks steppedAt = 0;
    /// To the frame signal, while it plays.
    std::optional<uint64_t> connection;
};

struct TweenFrames
{
    void trace(Heap& heap) const { heap.mark(signal); }

    Signal* signal = nullptr;
};

/// Of an instance: the tweens that have played on it, and may still be playing.
struct Tweened
{
    void trace(Heap& heap) const
    {
        for (Instance* tween : tweens)
            heap.mark(tween);
    }

    std::vector<Instance*> tweens;
};

Signal& framesOf(World& world)
{
    Instance& service = world.service("TweenService");
    Signal*& signal = service.state.get<TweenFrames>().signal;
    if (!signal)
    {
        signal = &world.heap.make<Signal>(world.realm, &service, "PreSimulation");
        signal->keepsOrder = true;
        FrameSignals::add(*signal);
    }
    return *signal;
}

std::string_view stateOf(Instance& tween)
{
    return tween.stored<const EnumItem*>("PlaybackState")->name;
}

void enter(lua_State* L, Instance& tween, std::string_view state)
{
    tween.store(L, "PlaybackState", &enumItem("PlaybackState", state));
}

void stop(lua_State* L, Instance& tween, std::string_view state)
{
    if (std::optional<uint64_t> connection = std::exchange(tween.state.get<TweenState>().connection, std::nullopt))
        framesOf(tween.world).disconnect(L, *connection);
    enter(L, tween, state);
    if (state != "Paused")
        tween.fire(L, "Completed", {&enumItem("PlaybackState", state)});
}

void apply(lua_State* L, Instance& tween, double alpha)
{
    Instance& target = *tween.stored<Instance*>("Instance");
    for (const Goal& goal : tween.state.get<TweenState>().goals)
    {
        Value value = alpha == 1 ? goal.to : *interpolate(goal.from, goal.to, alpha);
        if (const double* number = std::get_if<double>(&value))
            value = roundedFor(goal.property->member->type, *number);
        target.set(L, *goal.property, value);
    }
}

/// The tween is the upvalue, and the frame's length the argument.
int step(lua_State* L)
{
    Instance& tween = *toInstance(L, lua_upvalueindex(1));
    auto& state = tween.state.get<TweenState>();
    const Schedule& schedule = tween.world.realm.schedule;
    Ticks sinceStep = schedule.now() - std::exchange(state.steppedAt, schedule.now());
    state.elapsed += schedule.holdsFrames ? toTicks(lua_tonumber(L, 1)) : sinceStep;

    auto info = as<TweenInfo>(*tween.stored(tween.type["TweenInfo"]));
    // To the millisecond, since a float of 0.1 is a little more than six frames.
    auto ticksOf = [](float seconds) { return toTicks(std::round(seconds * 1000.0) / 1000); };
    Ticks delay = ticksOf(info.delayTime);
    Ticks leg = std::max<Ticks>(ticksOf(info.time), 1);
    Ticks round = delay + (info.reverses ? 2 * leg : leg);
    if (info.repeatCount >= 0 && state.elapsed / round > info.repeatCount)
    {
        apply(L, tween, info.reverses ? 0 : 1);
        if (state.connection)
            stop(L, tween, "Completed");
        return 0;
    }

    Ticks moved = (state.elapsed % round) - delay;
    enter(L, tween, moved < 0 ? "Delayed" : "Playing");
    double progress = static_cast<double>(moved <= leg ? moved : (2 * leg) - moved) / static_cast<double>(leg);
    if (moved >= 0)
        apply(L, tween, ease(progress, *info.style, *info.direction));
    return 0;
}

/// Two tweens cannot move one property.
void cancelRivals(lua_State* L, Instance& tween, Instance& target)
{
    std::vector<Instance*>& all = target.state.get<Tweened>().tweens;
    std::erase_if(all, [](Instance* other) { return !other->state.get<TweenState>().connection; });
    Heap::Pins pins(target.world.heap);
    std::vector<Instance*> rivals;
    for (Instance* other : all)
    {
        const std::vector<Goal>& own = tween.state.get<TweenState>().goals;
        const std::vector<Goal>& others = other->state.get<TweenState>().goals;
        if (std::ranges::find_first_of(own, others, {}, &Goal::property, &Goal::property) == own.end())
            continue;
        pins.add(other);
        rivals.push_back(other);
    }
    for (Instance* rival : rivals)
        if (rival->state.get<TweenState>().connection)
            stop(L, *rival, "Cancelled");
}

int play(lua_State* L)
{
    Instance& tween = Instance::self(L, "Tween");
    auto& state = tween.state.get<TweenState>();
    Instance* target = instanceIn(tween.get(L, "Instance"));
    if (state.connection || !target)
        return 0;
    cancelRivals(L, tween, *target);
    // A rival's handler may have played it.
    if (state.connection)
        return 0;
    if (stateOf(tween) != "Paused")
    {
        state.elapsed = 0;
        for (Goal& goal : state.goals)
            goal.from = target->get(L, *goal.property);
    }

    target->state.get<Tweened>().tweens.push_back(&tween);
    state.steppedAt = tween.world.realm.schedule.now();
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, step, "Tween", 1);
    state.connection = framesOf(tween.world).connect(L, -1, false);
    bool waits = state.elapsed == 0 && as<TweenInfo>(tween.get(L, "TweenInfo")).delayTime > 0;
    enter(L, tween, waits ? "Delayed" : "Playing");
    return 0;
}

int pause(lua_State* L)
{
    Instance& tween = Instance::self(L, "Tween");
    if (stateOf(tween) == "Playing")
        stop(L, tween, "Paused");
    return 0;
}

int cancelTween(lua_State* L)
{
    Instance& tween = Instance::self(L, "Tween");
    if (tween.state.get<TweenState>().connection || stateOf(tween) == "Paused")
        stop(L, tween, "Cancelled");
    return 0;
}

/// For the key and the value on top of the stack.
Goal checkGoal(lua_State* L, const Instance& target)
{
    std::string name = optionalText(L, -2).value_or("");
    const Slot* property = target.type.find(name);
    if (!property || property->member->kind != Member::Kind::Property)
        raise(L, format("TweenService:Create no property named '{}' for object '{}'", name, target.name()));
    std::optional<Value> goal = toPropertyValue(L, -1, *property->member);
    if (!goal)
        raise(
            L,
            format(
                "TweenService:Create property named '{}' cannot be tweened due to type mismatch (property is a '{}', "
                "but "
                "given type is '{}')",
                name,
                typeNameOf(property->member->type),
                luaL_typename(L, -1)
            )
        );
    if (property->member->isReadOnly || !interpolate(*goal, *goal, 0))
        raise(
            L,
            format(
                "TweenService:Create property named '{}' on object '{}' is not a data type that can be tweened",
                name,
                target.name()
            )
        );
    return {property, *goal, *goal};
}

int create(lua_State* L)
{
    World& world = Instance::self(L, "TweenService").world;
    Instance& target = Instance::check(L, 2);
    auto info = check<TweenInfo>(L, 3);
    luaL_checktype(L, 4, LUA_TTABLE);
    if (!target.world.isSimulated() || target.hasUnknownClass())
        needEngineForMethod(L);
    std::vector<Goal> goals;
    for (int at = 0; (at = lua_rawiter(L, 4, at)) >= 0; lua_pop(L, 2))
        goals.push_back(checkGoal(L, target));

    Instance& tween = world.make("Tween").with("Instance", &target).with("TweenInfo", toDatum(info));
    tween.state.get<TweenState>().goals = std::move(goals);
    return give(L, &tween);
}

int getValue(lua_State* L)
{
    Instance::self(L, "TweenService");
    double alpha = roundedFor(Type::Float, luaL_checknumber(L, 2));
    double eased = ease(alpha, checkEnumItem(L, 3, "EasingStyle"), checkEnumItem(L, 4, "EasingDirection"));
    return give(L, roundedFor(Type::Float, eased));
}

} // namespace

void addTweens(Behaviours& all)
{
    all.push_back({.className = "TweenService", .methods = {{"Create", create}, {"GetValue", getValue}}});
    all.push_back({
        .className = "Tween",
        .methods = {{"Play", play}, {"Pause", pause}, {"Cancel", cancelTween}},
        .firstValues = {{"PlaybackState", &enumItem("PlaybackState", "Begin")}, {"Instance", Value()}},
    });
}

} // namespace mohs
