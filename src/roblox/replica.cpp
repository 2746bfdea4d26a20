#include "roblox/replica.h"

#include "platform/scoped_value.h"
#include "project/place.h"

#include <ranges>

namespace mohs
{

namespace
{

bool hidesChildren(const Instance& original)
{
    const Instance* service = original.service();
    return service && (service->type.name() == "ServerStorage" || service->type.name() == "ServerScriptService");
}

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

void Replica::prepareForMove(Instance* oldParent, Instance* newParent)
{
    for (Instance* original : {oldParent, newParent})
        if (Instance* holder = holderFor(original))
            holder->children();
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
    Instance& copy = known ? *known : makeCopy(original);
    // A client that has rearranged its copies may be unable to follow.
    if (!copy.isDestroyed() && !(holder && holder->isWithin(copy)))
        copy.setParent(L, holder);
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
