#include "roblox/tag_index.h"

#include "platform/scoped_value.h"
#include "roblox/signal.h"
#include "roblox/world.h"

namespace mohs
{

TagIndex& TagIndex::of(World& world)
{
    if (world.tagIndex)
        return *world.tagIndex;
    Instance& service = world.service("CollectionService");
    auto& index = service.state.get<TagIndex>();
    index.service = &service;
    for (Instance* each : world.game().subtree())
        for (const std::string& tag : each->labels().tags)
            index.entryOf(tag).add(*each);
    world.tagIndex = &index;
    return index;
}

void TagIndex::Entry::add(Instance& instance)
{
    places[&instance] = members.insert(members.end(), &instance);
}

TagIndex::Entry& TagIndex::entryOf(std::string_view tag)
{
    auto found = entries.find(tag);
    return found == entries.end() ? entries[std::string(tag)] : found->second;
}

std::vector<Instance*> TagIndex::tagged(std::string_view tag) const
{
    auto found = entries.find(tag);
    if (found == entries.end())
        return {};
    return {found->second.members.begin(), found->second.members.end()};
}

Strings TagIndex::tags() const
{
    Strings inUse;
    for (const auto& [tag, entry] : entries)
        if (!entry.members.empty())
            inUse.push_back(tag);
    return inUse;
}

Signal& TagIndex::signal(std::string_view tag, bool isAdded)
{
    Signal*& own = entryOf(tag).signals[isAdded ? 1 : 0];
    if (!own)
        own = &service->world.heap.make<Signal>(
            service->world.realm, service, isAdded ? "InstanceAdded" : "InstanceRemoved"
        );
    return *own;
}

void TagIndex::update(lua_State* L, Instance& instance, std::string_view tag)
{
    bool belongs = instance.service() && instance.hasTag(tag);
    if (!belongs && !entries.contains(tag))
        return;
    Entry& entry = entryOf(tag);
    auto place = entry.places.find(&instance);
    if (belongs == (place != entry.places.end()))
        return;
    if (belongs)
        entry.add(instance);
    else
    {
        entry.members.erase(place->second);
        entry.places.erase(place);
    }

    if (entry.members.size() == (belongs ? 1U : 0U))
    {
        // Roblox defers these two, whatever the place's signal behaviour.
        ScopedValue deferring(service->world.realm.defersSignals, true);
        service->fire(L, belongs ? "TagAdded" : "TagRemoved", {std::string(tag)});
    }
    if (Signal* own = entry.signals[belongs ? 1 : 0]; own && own->hasListeners())
    {
        lua_rawcheckstack(L, 1);
        instance.push(L);
        own->fire(L, 1);
    }
}

void TagIndex::updateAll(lua_State* L, Instance& instance)
{
    // A copy, since handlers may change them.
    for (const std::string& tag : Strings(instance.labels().tags))
        update(L, instance, tag);
}

void TagIndex::trace(Heap& heap) const
{
    for (const auto& [tag, entry] : entries)
    {
        for (Instance* member : entry.members)
            heap.mark(member);
        for (Signal* own : entry.signals)
            heap.mark(own);
    }
}

} // namespace mohs
