#include "roblox/instance.h"

#include "platform/scoped_value.h"
#include "roblox/replica.h"
#include "roblox/signal.h"
#include "roblox/tag_index.h"
#include "vm/runtime.h"

#include <ranges>

// Nothing here recurses, since a tree may be of any depth.
namespace mohs
{

namespace
{

/// Those from `first` up that listen for `event`, and do not hold `other`.
std::vector<Instance*> listeningAncestors(Instance* first, const Instance* other, std::string_view event)
{
    std::vector<Instance*> found;
    for (Instance* above = first; above; above = above->parent())
        if (above->heard(event) && !(other && other->isWithin(*above)))
            found.push_back(above);
    return found;
}

void pinAll(Heap::Pins& pins, const std::vector<Instance*>& instances)
{
    for (Instance* instance : instances)
        pins.add(instance);
}

} // namespace

bool Instance::isWithin(const Instance& other) const
{
    if (other.hasAllChildren && other.childList.size() == 0)
        return this == &other || ownParent == &other;
    const Instance* at = this;
    while (at && at != &other)
        at = at->ownParent;
    return at != nullptr;
}

const ChildList& Instance::children()
{
    if (hasAllChildren)
        return childList;
    // This throws for a damaged model file, and must do so each time.
    std::vector<Instance*> all = world.makeChildren(*this);
    hasAllChildren = true;
    for (Instance* child : all)
        childList.add(*child);
    return childList;
}

Instance* Instance::findChild(std::string_view childName)
{
    Instance* found = hasAllChildren ? childList.find(childName) : world.makeChild(*this, childName);
    return found || !world.isGame(*this) ? found : world.findLastingService(childName);
}

std::vector<Instance*> Instance::subtree()
{
    std::vector<Instance*> all;
    for (Instance* at = this; at;)
    {
        all.push_back(at);
        if (at->children().size() > 0)
        {
            at = &*at->childList.begin();
            continue;
        }
        while (at != this && !at->links.next)
            at = at->ownParent;
        at = at == this ? nullptr : at->links.next;
    }
    return all;
}

void Instance::placeUnder(Instance& newParent)
{
    ownParent = &newParent;
    ownService = world.isGame(newParent) ? this : newParent.ownService;
    if (newParent.hasAllChildren)
        newParent.childList.add(*this);
}

void Instance::relink(Instance* newParent)
{
    if (ownParent)
        ownParent->children();
    if (newParent)
        newParent->children();
    if (links.rank != 0)
        ownParent->childList.remove(*this);
    ownParent = newParent;
    if (newParent)
        newParent->childList.add(*this);
}

void Instance::announceLeaving(lua_State* L, const Instance* newParent)
{
    std::vector<Instance*> ancestors = listeningAncestors(ownParent, newParent, "DescendantRemoving");
    if (ancestors.empty())
        return;
    ScopedValue leaving(isAboutToLeave, true);
    std::vector<Instance*> moving = subtree();
    Heap::Pins pins(world.heap);
    pinAll(pins, ancestors);
    pinAll(pins, moving);
    for (Instance* each : moving)
        for (Instance* ancestor : ancestors)
            ancestor->fire(L, "DescendantRemoving", {each});
}

/// `moved` is its subtree, or empty when nothing needs that.
void Instance::announceMove(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved)
{
    Instance* newParent = ownParent;
    std::vector<Instance*> ancestors;
    if (world.hasSubtreeSignals)
        ancestors = listeningAncestors(newParent, oldParent, "DescendantAdded");
    Heap::Pins pins(world.heap);
    pinAll(pins, ancestors);
    pinAll(pins, moved);

    if (oldParent)
        oldParent->fire(L, "ChildRemoved", {this});
    if (newParent)
    {
        newParent->fire(L, "ChildAdded", {this});
        newParent->wakeWaiters(L, *this);
    }
    for (Instance* each : moved)
        for (Instance* ancestor : ancestors)
            ancestor->fire(L, "DescendantAdded", {each});
    for (Instance* each : moved)
    {
        if (world.hasSubtreeSignals)
            each->fire(L, "AncestryChanged", {this, valueOf(newParent)});
        if (world.tagIndex)
            world.tagIndex->updateAll(L, *each);
    }
    if (extrasIfAny)
        announce(L, type["Parent"]);
}

void Instance::setParent(lua_State* L, Instance* newParent)
{
    if (newParent == ownParent)
        return;
    Heap::Pins pins(world.heap, this);
    pins.add(newParent);
    if (world.hasSubtreeSignals)
        announceLeaving(L, newParent);
    // A handler may have put the new parent inside this.
    if (newParent == ownParent || (newParent && newParent->isWithin(*this)))
        return;

    Instance* oldParent = ownParent;
    pins.add(oldParent);
    std::vector<Replica*> replicas = world.replicas();
    for (Replica* replica : replicas)
        replica->prepareForMove(*this, newParent);
    relink(newParent);

    const Instance* oldService = ownService;
    Instance* newService = newParent ? newParent->ownService : nullptr;
    if (newParent && world.isGame(*newParent))
        newService = this;
    std::vector<Instance*> moved;
    if (newService != oldService || world.hasSubtreeSignals || world.observer)
        moved = subtree();
    for (Instance* each : moved)
        each->ownService = newService;
    for (Instance* each : moved)
        if (newService != oldService && each->type.onServiceChanged)
            each->type.onServiceChanged(*each, oldService);

    // What a handler sends to a client that lags must not overtake the move.
    for (Replica* replica : replicas)
        if (replica->lags())
            replica->followMove(L, *this);
    if (world.observer)
        pinAll(pins, moved);
    announceMove(L, oldParent, moved);
    for (Replica* replica : replicas)
        if (!replica->lags())
            replica->followMove(L, *this);
    if (world.observer)
        world.observer->onMoved(L, oldParent, moved);
}

void Instance::rename(lua_State* L, std::string_view newName)
{
    if (newName == ownName)
        return;
    if (ownParent)
        ownParent->children();
    if (world.observer)
        for (Replica* replica : world.replicas())
            replica->prepareForMove(*this, ownParent);
    if (links.rank != 0)
        ownParent->childList.forgetName(*this);
    charge(std::ssize(newName) - std::ssize(ownName));
    ownName = newName;
    if (links.rank != 0)
        ownParent->childList.noteName(*this);

    Heap::Pins pins(world.heap, this);
    if (hasCopies())
        replicate(L, {Change::Kind::Name, {ownName}});
    if (extrasIfAny)
        announce(L, type["Name"]);
    if (ownParent)
        ownParent->wakeWaiters(L, *this);
}

void Instance::destroy(lua_State* L)
{
    Heap::Pins pins(world.heap, this);
    std::vector<Instance*> destroyed;
    std::vector<Instance*> waiting = {this};
    while (!waiting.empty())
    {
        Instance& next = *waiting.back();
        waiting.pop_back();
        // A handler may have taken it elsewhere.
        bool hasEscaped = &next != this && !(next.ownParent && next.ownParent->wasDestroyed);
        if (hasEscaped || std::exchange(next.wasDestroyed, true))
            continue;
        destroyed.push_back(&next);
        next.fire(L, "Destroying", {});
        next.setParent(L, nullptr);
        if (world.observer)
            world.observer->onDestroyed(next);

        size_t firstChild = waiting.size();
        for (Instance& child : next.children())
        {
            pins.add(&child);
            waiting.push_back(&child);
        }
        std::reverse(waiting.begin() + static_cast<ptrdiff_t>(firstChild), waiting.end());
    }

    for (Instance* each : destroyed)
        if (each->extrasIfAny)
            for (const auto& signals : each->extrasIfAny->signals)
                for (Signal* own : std::views::values(signals))
                    own->disconnectAll(L);
}

Instance& Instance::cloneAlone()
{
    loadDeclared();
    if (type.settle)
        type.settle(*this);
    Instance& copy = world.make(type, ownName);
    copy.takeContentsOf(*this);
    copy.ownNode = node();
    copy.wasCloned = true;
    return copy;
}

Instance* Instance::clone()
{
    const Slot& archivable = world.classes["Instance"]["Archivable"];
    auto isCopied = [&archivable](Instance& each)
    {
        each.loadDeclared();
        auto isOff = [&](const auto& entry)
        { return entry.first->member == archivable.member && entry.second == Value(false); };
        return (each.type.info.isCreatable || each.hasUnknownClass()) && std::ranges::none_of(each.values, isOff);
    };
    if (!isCopied(*this))
        return nullptr;

    std::vector<std::pair<Instance*, Instance*>> pairs = {{this, &cloneAlone()}};
    std::vector<Value*> references;
    for (size_t i = 0; i < pairs.size(); ++i)
    {
        auto [source, copy] = pairs[i];
        for (Value& value : std::views::values(copy->values))
            if (std::holds_alternative<Instance*>(value))
                references.push_back(&value);
        for (Instance& child : source->children())
            if (isCopied(child))
                pairs.emplace_back(&child, &child.cloneAlone()).second->placeUnder(*copy);
    }
    if (references.empty())
        return pairs[0].second;

    std::unordered_map<Instance*, Instance*> clones(pairs.begin(), pairs.end());
    for (Value* reference : references)
    {
        Instance* target = world.view(*std::get<Instance*>(*reference));
        auto cloned = clones.find(target);
        *reference = valueOf(cloned == clones.end() ? target : cloned->second);
    }
    return pairs[0].second;
}

void Instance::waitForChild(lua_State* L, std::string_view childName, std::optional<double> seconds)
{
    Realm& realm = world.realm;
    auto waiter = std::make_shared<Waiter>(Wakeup::holdRunning(L, realm.owner));
    auto entry = extras().waiters.emplace(childName, waiter);
    realm.runtime.clock.use(realm.schedule);
    if (!seconds && world.observer)
        world.observer->onEndlessWait(L, *this, childName, {waiter, &waiter->wakeup});
    if (!seconds)
        return;

    auto giveUp = [held = world.hold(*this), waiter, entry](lua_State* running)
    {
        if (!waiter->wakeup.thread)
            return;
        held->extras().waiters.erase(entry);
        lua_pushnil(running);
        waiter->wakeup.arguments = KeptValues::from(running, lua_gettop(running), held->world.realm.owner);
        held->world.realm.wakeExactlyAfter(std::exchange(waiter->wakeup, {}), 0, false);
    };
    realm.schedule.after(toTicks(*seconds), &realm, giveUp);
}

void Instance::wakeWaiters(lua_State* L, Instance& child)
{
    if (!extrasIfAny)
        return;
    auto [first, last] = extrasIfAny->waiters.equal_range(child.ownName);
    for (auto entry = first; entry != last; ++entry)
    {
        Wakeup wakeup = std::exchange(entry->second->wakeup, {});
        lua_rawcheckstack(L, 1);
        child.push(L);
        wakeup.arguments = KeptValues::from(L, lua_gettop(L), world.realm.owner);
        lua_pop(L, 1);
        world.realm.wakeExactlyAfter(wakeup, 0, false);
    }
    extrasIfAny->waiters.erase(first, last);
}

} // namespace mohs
