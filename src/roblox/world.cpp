#include "roblox/world.h"

#include "platform/check.h"
#include "platform/scoped_value.h"
#include "project/models/model_file.h"
#include "roblox/replica.h"
#include "vm/runtime.h"

namespace mohs
{

namespace
{

/// The services that a place has before any script asks for them.
constexpr std::array<std::string_view, 14> kLastingServices = {
    "Workspace",
    "Players",
    "Lighting",
    "ReplicatedFirst",
    "ReplicatedStorage",
    "ServerScriptService",
    "ServerStorage",
    "StarterGui",
    "StarterPack",
    "StarterPlayer",
    "SoundService",
    "Teams",
    "TestService",
    "HttpService",
};

} // namespace

World::World(Realm& realm, const Catalogue& classes)
    : realm(realm)
    , heap(realm.runtime.heap)
    , classes(classes)
{
    realm.world = this;
}

Instance& World::make(const Class& type, std::string name)
{
    return heap.make<Instance>(*this, type, std::move(name));
}

Instance& World::game()
{
    if (!dataModel)
    {
        dataModel = &make(classes["DataModel"], "Game");
        dataModel->hasAllChildren = false;
        dataModel->hasDeclared = false;
        if (realm.runtime.modules.project.place)
            attachTree();
    }
    return *dataModel;
}

Place& World::place()
{
    if (knownPlace)
        return *knownPlace;
    Result<Place*> found = realm.runtime.modules.project.placeForServers();
    if (!found)
        throw std::runtime_error(format("cannot make the servers' tree: {}", found.error().message));
    knownPlace = *found;
    return *knownPlace;
}

const PlaceNode& World::open(const PlaceNode& node)
{
    if (node.content != NodeContent::Model)
        return node; // NOLINT(bugprone-return-const-ref-from-parameter): the place owns every node.
    Result<const PlaceNode*> opened = node.model->open(node);
    if (!opened)
        throw std::runtime_error(opened.error().message);
    return **opened;
}

void World::attach(Instance& instance, const PlaceNode& node)
{
    instance.ownNode = &node;
    byNode.emplace(&node, &instance);
    ofProject.push_back(&instance);
}

void World::attachTree()
{
    Instance& top = game();
    const PlaceNode& declared = place().game();
    if (std::exchange(hasTree, true))
        return;
    attach(top, declared);
    top.ownName = declared.name;
    for (Instance* each : services)
        attach(*each, nodeOfService(each->type));
}

const PlaceNode& World::nodeOfService(const Class& type)
{
    const PlaceNode& top = place().game();
    auto isService = [&type](const PlaceNode* child)
    {
        return child->className == type.name() ||
               (child->name == type.name() && child->opened().className == type.name());
    };
    if (auto declared = std::ranges::find_if(top.children, isService); declared != top.children.end())
        return **declared;
    // Only now is a place file read.
    const std::vector<const PlaceNode*>& saved = open(top).children;
    auto declared = std::ranges::find_if(saved, isService);
    return declared != saved.end() ? **declared : place().standIn(top, type.name(), type.name());
}

Instance* World::findService(const Class& type) const
{
    auto found = std::ranges::find_if(services, [&](const Instance* each) { return &each->type == &type; });
    return found == services.end() ? nullptr : *found;
}

Instance& World::service(const Class& type)
{
    if (Instance* known = findService(type))
        return *known;
    Instance& top = game();
    if (hasTree)
        return *instanceOf(nodeOfService(type));

    Instance& made = make(type, std::string(type.name()));
    made.hasAllChildren = false;
    made.hasDeclared = false;
    made.placeUnder(top);
    return *services.emplace_back(&made);
}

bool World::mayHave(std::string_view serviceName)
{
    game();
    return hasTree || findService(classes[serviceName]);
}

Instance* World::firstChild(Instance& service, std::string_view name)
{
    const std::vector<std::string_view>& names = service.type.firstChildren;
    if (!isSimulated() || std::ranges::find(names, name) == names.end())
        return nullptr;
    auto declared = std::ranges::find(service.node()->children, name, &PlaceNode::className);
    return instanceOf(
        declared != service.node()->children.end() ? **declared : place().standIn(*service.node(), name, name)
    );
}

Instance* World::findLastingService(std::string_view name)
{
    return std::ranges::find(kLastingServices, name) == kLastingServices.end() ? nullptr : &service(name);
}

Instance* World::instanceOf(const PlaceNode& node)
{
    if (node.stub)
        return World::instanceOf(*node.stub);
    if (!hasTree)
        attachTree();
    if (auto known = byNode.find(&node); known != byNode.end())
        return known->second;

    Instance* parent = node.parent ? instanceOf(*node.parent) : nullptr;
    const Class* type = classes.find(node.className);
    // A service's model waits until a script looks into it. Any other must tell its class now.
    if (node.content == NodeContent::Model && !(type && type->info.isService))
        type = classes.find(open(node).className);
    Instance& made = make(type ? *type : classes["Instance"], node.name);
    made.hasAllChildren = false;
    made.hasDeclared = false;
    attach(made, node);
    if (!parent)
        return &made;

    bool isService = isGame(*parent) && made.type.info.isService && &nodeOfService(made.type) == &node;
    if (isService)
        services.push_back(&made);
    if (isService || node.parent->find(node.name))
        made.placeUnder(*parent);
    else
    {
        // Any other stand-in is found only by a script that takes it for granted.
        made.ownParent = parent;
        made.ownService = parent->ownService;
    }
    return &made;
}

std::vector<Instance*> World::makeChildren(Instance& parent)
{
    ScopedValue loading(parent.hasAllChildren, false);
    std::vector<Instance*> children;
    for (std::string_view name : parent.type.firstChildren)
        if (Instance* child = firstChild(parent, name); child && !parent.node()->find(child->name()))
            children.push_back(child);
    for (const PlaceNode* child : parent.node()->children)
        children.push_back(instanceOf(*child));
    if (!isGame(parent))
        return children;

    if (isSimulated())
        for (std::string_view name : kLastingServices)
            service(name);
    for (Instance* each : services)
        if (std::ranges::find(children, each) == children.end())
            children.push_back(each);
    return children;
}

Instance* World::makeChild(Instance& parent, std::string_view name)
{
    if (const PlaceNode* child = parent.node()->find(name))
        return instanceOf(*child);
    if (!isGame(parent))
        return firstChild(parent, name);
    auto named = std::ranges::find(services, name, &Instance::name);
    return named == services.end() ? nullptr : *named;
}

std::shared_ptr<Instance> World::hold(Instance& instance)
{
    std::shared_ptr<Instance> holder(&instance, [](Instance* /*owned by the heap*/) {});
    held.push_back(holder);
    return holder;
}

void World::trace()
{
    heap.mark(dataModel);
    if (observer)
        observer->trace(heap);
    for (Instance* each : services)
        heap.mark(each);
    for (Instance* each : ofProject)
        heap.mark(each);
    std::erase_if(held, [](const std::weak_ptr<Instance>& each) { return each.expired(); });
    for (const std::weak_ptr<Instance>& each : held)
        heap.mark(each.lock().get());
}

std::vector<Replica*> World::replicas()
{
    std::erase_if(followers, [](const Replica* each) { return each->realm.isDead; });
    return followers;
}

Engine::Image World::image() const
{
    Engine::Image made;
    for (const Instance* each : ofProject)
        made.emplace_back(each->ownNode, Heap::idOf(each->userdata));
    return made;
}

void World::restore(lua_State* L, const Engine::Image& image)
{
    for (auto [node, id] : image)
    {
        Instance& made = *instanceOf(*node);
        if (id == LUA_NOREF)
            continue;
        made.userdata = heap.adopt(id, made);
        made.userdata.push(L);
        auto* box = static_cast<HeapObject**>(lua_touserdatatagged(L, -1, InstanceTag));
        MOHS_ASSERT(box, "a restored VM has lost an instance");
        *box = &made;
        lua_pop(L, 1);
    }
}

} // namespace mohs
