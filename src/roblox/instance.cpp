#include "roblox/instance.h"

#include "roblox/heap_userdata.h"
#include "roblox/replica.h"
#include "roblox/signal.h"
#include "roblox/userdata.h"
#include "roblox/world.h"

#include <ranges>

namespace mohs
{

Instance::Instance(World& world, const Class& type, std::string name)
    : world(world)
    , type(type)
    , ownName(std::move(name))
{
}

Instance::~Instance() = default;

Instance* toInstance(lua_State* L, int index)
{
    return static_cast<Instance*>(heapObjectAt(L, index, InstanceTag));
}

void pushInstance(lua_State* L, Instance* instance)
{
    if (instance)
        instance->push(L);
    else
        lua_pushnil(L);
}

int give(lua_State* L, Instance* instance)
{
    pushInstance(L, instance);
    return 1;
}

int give(lua_State* L, const std::vector<Instance*>& instances)
{
    pushList(L, instances, [L](Instance* instance) { instance->push(L); });
    return 1;
}

Instance& Instance::self(lua_State* L, std::string_view className)
{
    Instance* instance = toInstance(L, 1);
    if (!instance || (className != "Object" && !instance->isA(className)))
        raiseMissingColon(L);
    return *instance;
}

Instance& Instance::check(lua_State* L, int index, std::string_view className)
{
    Instance* instance = toInstance(L, index);
    if (!instance || !instance->isA(className))
        luaL_typeerror(L, index, std::string(className).c_str());
    return *instance;
}

void Instance::push(lua_State* L)
{
    pushHeapObject(L, *this, userdata, InstanceTag);
}

std::string Instance::fullName() const
{
    std::vector<const std::string*> names = {&ownName};
    for (const Instance* above = ownParent; above && !world.isGame(*above); above = above->ownParent)
        names.push_back(&above->ownName);
    std::string text = *names.back();
    for (const std::string* part : std::views::reverse(names) | std::views::drop(1))
        text.append(1, '.').append(*part);
    return text;
}

const PlaceNode* Instance::node()
{
    if (ownOriginal)
        return ownOriginal->node();
    if (!ownNode && (world.isGame(*this) || (type.info.isService && ownService == this)))
        world.attachTree();
    if (ownNode && ownNode->content == NodeContent::Model)
        ownNode = &World::open(*ownNode);
    return ownNode;
}

void Instance::charge(ptrdiff_t bytes)
{
    if (bytes != 0)
        world.heap.charge(*this, bytes);
}

Instance::Extras& Instance::extras()
{
    if (!extrasIfAny)
    {
        extrasIfAny = std::make_unique<Extras>();
        charge(sizeof(Extras));
    }
    return *extrasIfAny;
}

Signal* Instance::findSignal(std::string_view signalName, Topic topic) const
{
    if (!extrasIfAny)
        return nullptr;
    const auto& signals = extrasIfAny->signals[static_cast<size_t>(topic)];
    auto found = signals.find(signalName);
    return found == signals.end() ? nullptr : found->second;
}

Signal* Instance::heard(std::string_view signalName, Topic topic) const
{
    Signal* found = findSignal(signalName, topic);
    return found && found->hasListeners() ? found : nullptr;
}

Signal& Instance::signal(std::string_view signalName, Topic topic)
{
    if (Signal* known = findSignal(signalName, topic))
        return *known;
    std::string shownName = format("{}{}", signalName, topic == Topic::Event ? "" : "Changed");
    auto& made = world.heap.make<Signal>(world.realm, this, std::move(shownName));
    extras().signals[static_cast<size_t>(topic)].emplace(signalName, &made);
    world.hasSubtreeSignals |= signalName.starts_with("Descendant") || signalName == "AncestryChanged";
    return made;
}

void Instance::fire(lua_State* L, std::string_view event, std::span<const Value> arguments)
{
    Signal* found = heard(event);
    if (!found)
        return;
    Heap::Pins pins(world.heap, found);
    lua_rawcheckstack(L, static_cast<int>(arguments.size()));
    for (const Value& argument : arguments)
        pushValue(L, argument);
    found->fire(L, static_cast<int>(arguments.size()));
}

void Instance::fireEverywhere(lua_State* L, std::string_view event, std::initializer_list<Value> arguments)
{
    Heap::Pins pins(world.heap, this);
    for (const Value& argument : arguments)
        pins.add(instanceIn(argument));
    prepareCopies();
    if (hasCopies())
        replicate(L, {Change::Kind::Event, arguments, std::string(event)});
    fire(L, event, arguments);
}

void Instance::setFunction(lua_State* L, const Slot& member, int index)
{
    auto& functions = extras().functions;
    if (auto old = std::ranges::find(functions, &member, &std::pair<const Slot*, Ref>::first); old != functions.end())
    {
        old->second.release(L);
        functions.erase(old);
    }
    if (lua_isnoneornil(L, index))
        return;
    functions.emplace_back(&member, Ref(L, index, this));
    if (member.member->kind == Member::Kind::Callback)
        for (const auto& action : std::exchange(extras().onCallbackSet, {}))
            action(L);
}

bool Instance::pushFunction(lua_State* L, const Slot& member) const
{
    if (!extrasIfAny)
        return false;
    for (const auto& [slot, function] : extrasIfAny->functions)
        if (slot == &member)
            return function.push(L) != LUA_TNIL;
    return false;
}

void Instance::whenCallbackIsSet(std::function<void(lua_State*)> action)
{
    extras().onCallbackSet.push_back(std::move(action));
}

Instance* Instance::onServer()
{
    return world.side == Side::Server ? this : ownOriginal;
}

void Instance::prepareCopies()
{
    if (world.observer)
        for (Replica* replica : world.replicas())
            replica->view(*this);
}

void Instance::replicate(lua_State* L, const Change& change)
{
    std::erase_if(extrasIfAny->copies, [](const Instance* copy) { return copy->world.realm.isDead; });
    // The handlers of a client that follows at once may add copies.
    for (Instance* copy : std::vector(extrasIfAny->copies))
        static_cast<Replica&>(copy->world).follow(L, *copy, change);
}

void Instance::trace(Heap& heap)
{
    auto markValue = [&heap](const Value& value)
    {
        if (Instance* const* other = std::get_if<Instance*>(&value))
            heap.mark(*other);
    };
    heap.mark(world.realm.owner);
    heap.mark(ownParent);
    heap.mark(ownOriginal);
    for (Instance& child : childList)
        heap.mark(&child);
    std::ranges::for_each(std::views::values(values), markValue);
    if (labelsIfAny)
        std::ranges::for_each(std::views::values(labelsIfAny->attributes), markValue);
    state.trace(heap);
    if (!extrasIfAny)
        return;
    for (const auto& signals : extrasIfAny->signals)
        for (Signal* each : std::views::values(signals))
            heap.mark(each);
    for (Instance* copy : extrasIfAny->copies)
        heap.mark(copy);
}

} // namespace mohs
