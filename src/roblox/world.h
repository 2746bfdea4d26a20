#pragma once

#include "project/config.h"
#include "roblox/instance.h"
#include "vm/engine.h"
#include "vm/realm.h"

namespace mohs
{

class Place;
class Replica;
class TagIndex;

/// Hears of what happens in the world of a running game, to do what the engine would.
class WorldObserver
{
public:
    virtual ~WorldObserver() = default;

    /// After scripts have been told. `moved` is the instance and then its descendants.
    virtual void onMoved(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved) = 0;
    virtual void onDestroyed(Instance& instance) = 0;
    /// Before scripts are told.
    virtual void onChanged(lua_State* L, Instance& instance, const Slot& property) = 0;
    /// `WaitForChild` has no timeout. The wakeup loses its thread once the child has come.
    virtual void onEndlessWait(
        lua_State* L, Instance& parent, std::string_view name, std::shared_ptr<const Wakeup> wakeup
    ) = 0;
    virtual void trace(Heap& heap) const = 0;
};

/// The instances of one realm. In a simulated realm scripts can change them. In the spec's own they are read-only, and
/// only what has `Reach::Everywhere` can be used.
class World
{
public:
    World(Realm& realm, const Catalogue& classes);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    virtual ~World() = default;

    [[nodiscard]] bool isSimulated() const { return realm.isSimulated(); }

    /// With no parent. Before the VM next allocates, it must be reachable or pinned.
    Instance& make(const Class& type, std::string name);
    Instance& make(std::string_view className) { return make(classes[className], std::string(className)); }

    virtual Instance& game();
    [[nodiscard]] bool isGame(const Instance& instance) const { return &instance == dataModel; }
    /// Made on first use. `type` must be a service.
    virtual Instance& service(const Class& type);
    Instance& service(std::string_view className) { return service(classes[className]); }
    /// False when it can tell, without making the tree, that the service holds nothing.
    bool mayHave(std::string_view serviceName);
    /// One of the services that every place has, or null.
    Instance* findLastingService(std::string_view name);

    /// The project's tree. It throws when that cannot be made, which Luau turns into an error.
    Place& place();
    /// As `PlaceNode::opened`, but it throws for a damaged file.
    static const PlaceNode& open(const PlaceNode& node);
    /// Null when this world cannot see it.
    virtual Instance* instanceOf(const PlaceNode& node);
    /// The instance as this world's scripts see it. Null when they cannot.
    virtual Instance* view(Instance& instance) { return &instance; }

    /// Keeps it alive while there is a copy of the result, as in an action that waits on the schedule.
    std::shared_ptr<Instance> hold(Instance& instance);
    /// Marks what lives as long as the world.
    virtual void trace();

    /// The clients that follow this world.
    std::vector<Replica*> replicas();

    // Of the read-only world alone: what goes with a copy of the VM's memory.
    [[nodiscard]] Engine::Image image() const;
    void restore(lua_State* L, const Engine::Image& image);

    Realm& realm;
    Heap& heap;
    const Catalogue& classes;
    Side side = Side::Server;
    bool isStudio = false;
    /// Null until CollectionService needs it.
    TagIndex* tagIndex = nullptr;
    /// Null unless the project's scripts run here.
    std::unique_ptr<WorldObserver> observer;
    /// False on a client that has only ReplicatedFirst so far.
    bool isLoaded = true;

protected:
    friend class Instance;
    friend class Replica;

    // For an instance that has not loaded its children. They get their parent, and are not yet in its list.
    virtual std::vector<Instance*> makeChildren(Instance& parent);
    virtual Instance* makeChild(Instance& parent, std::string_view name);

    Instance* dataModel = nullptr;

private:
    /// `game` and the services learn only now what the project puts in them, so a test that never asks needs no tree.
    void attachTree();
    void attach(Instance& instance, const PlaceNode& node);
    /// One that the engine adds to a simulated service. Null when there is none of this name.
    Instance* firstChild(Instance& service, std::string_view name);
    const PlaceNode& nodeOfService(const Class& type);
    [[nodiscard]] Instance* findService(const Class& type) const;

    Place* knownPlace = nullptr;
    bool hasTree = false;
    /// Without such signals, a move need not visit the descendants or the ancestors.
    bool hasSubtreeSignals = false;
    std::vector<Instance*> services;
    /// A model is here under its stub.
    std::unordered_map<const PlaceNode*, Instance*> byNode;
    /// The same, in the order that they were made.
    std::vector<Instance*> ofProject;
    std::vector<std::weak_ptr<Instance>> held;
    std::vector<Replica*> followers;
};

/// Nil for null.
inline Value valueOf(Instance* instance)
{
    return instance ? Value(instance) : Value();
}

/// Null for nil.
inline Instance* instanceIn(const Value& value)
{
    Instance* const* instance = std::get_if<Instance*>(&value);
    return instance ? *instance : nullptr;
}

} // namespace mohs
