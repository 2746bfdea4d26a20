#include "roblox/classes/classes.h"

#include "roblox/frame_signals.h"
#include "roblox/world.h"
#include "vm/stack.h"

// Outside the simulator the flags are those of an Open Cloud task, so that a test behaves the same there.
namespace mohs
{

namespace
{

const World& worldOfSelf(lua_State* L)
{
    return Instance::self(L, "RunService").world;
}

int giveFalse(lua_State* L)
{
    worldOfSelf(L);
    return give(L, false);
}

void checkMayRender(lua_State* L, const World& world, std::string_view member)
{
    if (world.isSimulated() && world.side == Side::Server)
        raise(L, format("{} can only be used on a client", member));
}

void prepareFrameSignal(lua_State* L, Instance& service, Signal& signal)
{
    if (contains(signal.name, "Render"))
        checkMayRender(L, service.world, signal.name);
    if (!signal.isOfFrames)
        FrameSignals::add(signal);
}

/// The functions of `BindToRenderStep`, which listen in the order of their priorities.
struct RenderSteps
{
    struct Binding
    {
        std::string name;
        double priority;
        Ref function;
        /// Of the thread that bound it, so that it ends with its script.
        ThreadData binder;
    };

    void trace(Heap& heap) const { heap.mark(signal); }

    void connectInOrder(lua_State* L)
    {
        std::ranges::stable_sort(bindings, {}, &Binding::priority);
        signal->disconnectAll(L);
        lua_State* connector = lua_newthread(L);
        for (const Binding& binding : bindings)
        {
            binding.binder.giveTo(connector);
            binding.function.push(connector);
            signal->connect(connector, -1, false);
            lua_pop(connector, 1);
        }
        lua_pop(L, 1);
    }

    Signal* signal = nullptr;
    std::vector<Binding> bindings;
};

int bindToRenderStep(lua_State* L)
{
    Instance& service = Instance::self(L, "RunService");
    checkMayRender(L, service.world, "BindToRenderStep");
    luaL_checktype(L, 4, LUA_TFUNCTION);
    auto& steps = service.state.get<RenderSteps>();
    if (!steps.signal)
    {
        steps.signal = &service.world.heap.make<Signal>(service.world.realm, &service, "BindToRenderStep");
        steps.signal->keepsOrder = true;
        FrameSignals::add(*steps.signal);
    }
    steps.bindings.push_back(
        {std::string(checkText(L, 2)), luaL_checknumber(L, 3), Ref(L, 4, &service), ThreadData::of(L)}
    );
    steps.connectInOrder(L);
    return 0;
}

int unbindFromRenderStep(lua_State* L)
{
    auto& steps = Instance::self(L, "RunService").state.get<RenderSteps>();
    std::string_view name = checkText(L, 2);
    for (RenderSteps::Binding& binding : steps.bindings)
        if (binding.name == name)
            binding.function.release(L);
    if (std::erase_if(steps.bindings, [](const RenderSteps::Binding& binding) { return !binding.function; }) > 0)
        steps.connectInOrder(L);
    return 0;
}

} // namespace

void addRunService(Behaviours& all)
{
    constexpr Reach kAll = Reach::Everywhere;
    Behaviour& service = all.emplace_back(
        Behaviour{
            .className = "RunService",
            .methods = {
                {"IsServer", [](lua_State* L) { return give(L, worldOfSelf(L).side == Side::Server); }, kAll},
                {"IsClient", [](lua_State* L) { return give(L, worldOfSelf(L).side == Side::Client); }, kAll},
                {"IsStudio", [](lua_State* L) { return give(L, worldOfSelf(L).isStudio); }, kAll},
                {"IsRunning", [](lua_State* L) { return give(L, worldOfSelf(L).isSimulated()); }, kAll},
                {"IsRunMode", giveFalse, kAll},
                {"IsEdit", giveFalse, kAll},
                {"BindToRenderStep", bindToRenderStep},
                {"UnbindFromRenderStep", unbindFromRenderStep}
            },
        }
    );
    for (std::string_view name : FrameSignals::kNames)
        if (name != "BindToRenderStep")
            service.events.push_back({name, prepareFrameSignal, kAll});
}

} // namespace mohs
