#include "roblox/replica.h"

#include "platform/scoped_value.h"
#include "project/place.h"
#include "roblox/classes/humanoid.h"

#include <ranges>

namespace mohs
{

namespace
{

constexpr std::array<std::string_view, 8> kLoadedServices = {
    "Workspace", "Lighting", "ReplicatedStorage", "StarterGui", "StarterPack", "StarterPlayer", "SoundService", "Teams"
};

} // namespace

Replica::Replica(Realm& realm, World& source)
    : World(realm, source.classes)
    , source(source)
{
    side = Side::Client;
    isStudio = source.isStudio;
    source.followers.push_back(this);
}

Instance& Replica::game()
{
    if (!dataModel)
        dataModel = &makeCopy(source.game());
    return *dataModel;
}

Instance& Replica::service(const Class& type)
{
    Instance& copy = *view(source.service(type));
    // A service appears without a move that this could have followed.
    if (!copy.parent())
        copy.placeUnder(game());
    return copy;
}

Instance* Replica::instanceOf(const PlaceNode& node)
{
    Instance& original = *source.instanceOf(node);
    // A file that the project leaves out is in no game, and a client can still load it.
    bool isOutsideProject = !node.isWithin(source.place().game());
    if (!isOutsideProject || copyOf(original))
        return view(original);
    Instance* parent = node.parent ? instanceOf(*node.parent) : nullptr;
    Instance& copy = makeCopy(original);
    if (parent)
        copy.placeUnder(*parent);
    return &copy;
}

Instance* Replica::copyOf(const Instance& original) const
{
    if (!original.extrasIfAny)
        return nullptr;
    const std::vector<Instance*>& copies = original.extrasIfAny->copies;
    auto own = std::ranges::find_if(copies, [this](const Instance* copy) { return &copy->world == this; });
    return own == copies.end() ? nullptr : *own;
}

Instance& Replica::makeCopy(Instance& original)
{
    Instance& copy = make(original.type, original.name());
    copy.takeContentsOf(original);
    copy.ownOriginal = &original;
    copy.wasCloned = original.wasCloned;
    copy.hasAllChildren = false;
    original.extras().copies.push_back(&copy);
    return copy;
}

bool Replica::hidesChildren(const Instance& original) const
{
    std::string_view service = original.service() ? original.service()->type.name() : "";
    if (service == "Players" && ownPlayer)
        for (const Instance* above = &original; above; above = above->parent())
            if (above->type.name() == "PlayerGui")
                return above->parent() != ownPlayer;
    return service == "ServerStorage" || service == "ServerScriptService";
}

bool Replica::sees(const Instance& original) const
{
    if (&original.world != &source)
        return false;
    return source.isGame(original) || (original.service() && !hidesChildren(*original.parent()));
}

Instance* Replica::view(Instance& instance)
{
    if (&instance.world == this)
        return &instance;
    if (&instance.world != &source)
        return nullptr;
    game();
    if (Instance* known = copyOf(instance); known || !sees(instance))
        return known;

    std::vector<Instance*> missing = {&instance};
    while (!copyOf(*missing.back()->parent()))
        missing.push_back(missing.back()->parent());
    Instance* holder = copyOf(*missing.back()->parent());
    for (Instance* original : std::views::reverse(missing))
    {
        Instance& copy = makeCopy(*original);
        // Otherwise it is on its way there, and `followMove` will tell the client's scripts.
        if (!holder->hasAllChildren)
            copy.placeUnder(*holder);
        holder = &copy;
    }
    return holder;
}

Instance* Replica::copyUnder(Instance& parent, Instance& original)
{
    Instance* known = copyOf(original);
    Instance& copy = known ? *known : makeCopy(original);
    // One that the client saw before may have come here while it was out of sight.
    if (!copy.parent() && !copy.isDestroyed() && !parent.isWithin(copy))
        copy.placeUnder(parent);
    return copy.parent() == &parent ? &copy : nullptr;
}

std::vector<Instance*> Replica::makeChildren(Instance& parent)
{
    if (hidesChildren(*parent.original()))
        return {};
    ScopedValue loading(parent.hasAllChildren, false);
    std::vector<Instance*> children;
    for (Instance& original : parent.original()->children())
        if (Instance* copy = copyUnder(parent, original))
            children.push_back(copy);
    return children;
}

Instance* Replica::makeChild(Instance& parent, std::string_view name)
{
    Instance* original = hidesChildren(*parent.original()) ? nullptr : parent.original()->findChild(name);
    return original ? copyUnder(parent, *original) : nullptr;
}

Instance* Replica::holderFor(Instance* original)
{
    return original && sees(*original) && !hidesChildren(*original) ? view(*original) : nullptr;
}

void Replica::prepareForMove(Instance& original, Instance* newParent)
{
    for (Instance* parent : {original.parent(), newParent})
        if (Instance* holder = holderFor(parent))
            holder->children();
    // Out of sight nothing warns of changes, and the copy stays whole until the move arrives.
    if (lags() && sees(original) && !holderFor(newParent))
        view(original)->subtree();
}

void Replica::followMove(lua_State* L, Instance& original)
{
    // A handler may have moved it again, so the copy takes its place as it now is.
    Instance* holder = holderFor(original.parent());
    Instance* copy = copyOf(original);
    if (realm.isDead || (!copy && !holder))
        return;
    if (holder && !(copy && copy->service()))
        catchUp(L, original);
    move(L, original, holder);
}

void Replica::move(lua_State* L, Instance& original, Instance* holder)
{
    Instance* known = copyOf(original);
    follow(L, known ? *known : makeCopy(original), {Change::Kind::Parent, {valueOf(holder)}});
}

void Replica::follow(lua_State* L, Instance& copy, Change change)
{
    // What the server's handlers do about it comes after, and must arrive.
    if (copy.original() == echo)
    {
        echo = nullptr;
        return;
    }
    if (change.kind == Change::Kind::Event && change.name == "Died" && hasDied(copy))
        return;
    for (Value& argument : change.values)
    {
        if (change.kind != Change::Kind::Event || !instanceIn(argument))
            continue;
        argument = valueOf(view(*instanceIn(argument)));
        if (!instanceIn(argument))
            return;
    }
    if (lags())
        inTransit.push_back({openPacket(), &copy, std::move(change)});
    else
        apply(L, copy, change);
}

void Replica::apply(lua_State* L, Instance& copy, const Change& change)
{
    Heap::Pins pins(heap, &copy);
    for (const Value& value : change.values)
        pins.add(instanceIn(value));
    ScopedValue<const Instance*> receiving(receiver, &copy);
    switch (change.kind)
    {
    case Change::Kind::Property:
        return copy.store(L, *change.property, change.values[0]);
    case Change::Kind::Attribute:
        return copy.setAttribute(L, change.name, change.values[0]);
    case Change::Kind::Tag:
        return copy.setTag(L, change.name, std::get<bool>(change.values[0]));
    case Change::Kind::Name:
        return copy.rename(L, std::get<std::string>(change.values[0]));
    case Change::Kind::Event:
        return copy.fire(L, change.name, change.values);
    case Change::Kind::Parent:
        // A client that has rearranged its copies may be unable to follow.
        if (Instance* holder = instanceIn(change.values[0]); !copy.isDestroyed() && !(holder && holder->isWithin(copy)))
            copy.setParent(L, holder);
    }
}

void Replica::startLagging(const Instance& player, std::function<uint64_t()> givenOpenPacket)
{
    ownPlayer = &player;
    openPacket = std::move(givenOpenPacket);
}

void Replica::receive(lua_State* L, uint64_t packet)
{
    while (!inTransit.empty() && inTransit.front().packet <= packet && !realm.isDead)
    {
        Sent first = std::move(inTransit.front());
        inTransit.pop_front();
        apply(L, *first.copy, first.change);
    }
}

void Replica::postponeValues(uint64_t packet)
{
    for (Sent& sent : std::views::reverse(inTransit))
    {
        Change::Kind kind = sent.change.kind;
        if (sent.packet != packet || (kind != Change::Kind::Property && kind != Change::Kind::Attribute))
            return;
        sent.packet = openPacket();
    }
}

void Replica::introduce(Instance& original, bool isBare)
{
    if (!copyOf(original) && !sees(original))
        makeCopy(original).hasAllChildren = isBare;
}

void Replica::holdBackServices()
{
    isLoaded = false;
    for (std::string_view name : kLoadedServices)
    {
        Instance& holder = service(name);
        std::vector<Instance*> ofEngine;
        for (std::string_view childName : holder.type.firstChildren)
            if (Instance* child = holder.findChild(childName))
                ofEngine.push_back(child);
        holder.hasAllChildren = true;
        for (Instance* child : ofEngine)
            holder.childList.add(*child);
    }
}

void Replica::finishLoading(lua_State* L)
{
    if (isLoaded)
        return;
    Heap::Pins pins(heap);
    std::vector<std::pair<Instance*, Instance*>> missing;
    for (std::string_view name : kLoadedServices)
        for (Instance& original : source.service(name).children())
            pins.add(missing.emplace_back(&original, &service(name)).first);

    for (auto [original, holder] : missing)
    {
        if (Instance* known = copyOf(*original))
        {
            apply(L, *known, {Change::Kind::Parent, {holder}});
            continue;
        }
        // `setParent` would make a copy of the whole map, which no script may ever look at.
        Instance& copy = makeCopy(*original);
        copy.placeUnder(*holder);
        copy.announceMove(L, nullptr, hasSubtreeSignals || tagIndex ? copy.subtree() : std::vector<Instance*>());
    }
    isLoaded = true;
}

void Replica::trace()
{
    World::trace();
    for (const Sent& sent : inTransit)
    {
        heap.mark(sent.copy);
        for (const Value& value : sent.change.values)
            heap.mark(instanceIn(value));
    }
}

void Replica::catchUp(lua_State* L, Instance& top)
{
    Heap::Pins pins(heap);
    std::vector<Instance*> originals = top.subtree();
    for (Instance* original : originals)
        pins.add(original);
    for (Instance* original : originals)
    {
        Instance* holder = original == &top || !original->parent() ? nullptr : copyOf(*original->parent());
        if (holder && holder->hasAllChildren)
            move(L, *original, holder);
    }
}

} // namespace mohs
