#pragma once

#include "project/place_node.h"
#include "roblox/attachments.h"
#include "roblox/change.h"
#include "roblox/child_list.h"
#include "roblox/class.h"
#include "vm/scheduler.h"

#include <map>

namespace mohs
{

class World;

/// Makes the metatable of instances. Once for each VM.
void openInstanceType(lua_State* L);

/// One object of a `World`. Those of the project's tree are made from their `PlaceNode`s as scripts come to them.
///
/// Whatever takes a `lua_State` may run scripts, through signals.
class Instance final : public HeapObject
{
public:
    /// `World::make` calls it.
    Instance(World& world, const Class& type, std::string name);
    ~Instance() override;

    /// The one that a method was called on, which must be a `className`.
    static Instance& self(lua_State* L, std::string_view className = "Object");
    /// Raises for an argument that is no `className`.
    static Instance& check(lua_State* L, int index, std::string_view className = "Instance");
    /// The same userdata every time.
    void push(lua_State* L);

    [[nodiscard]] bool isA(std::string_view className) const { return type.isA(className); }
    [[nodiscard]] const std::string& name() const { return ownName; }
    [[nodiscard]] std::string fullName() const;
    /// What the project says of it, or of what it is a clone of. Null for one that a script has made. It throws
    /// when that is in a damaged file.
    const PlaceNode* node();
    /// The project gives it a class that is newer than Mohs, so only the engine knows its members.
    [[nodiscard]] bool hasUnknownClass() const { return type.name() == "Instance"; }
    [[nodiscard]] bool isClone() const { return wasCloned; }

    // The tree: instance_tree.cpp.

    [[nodiscard]] Instance* parent() const { return ownParent; }
    /// The child of `game` that it is or lies within. Null outside the game.
    [[nodiscard]] Instance* service() const { return ownService; }
    [[nodiscard]] bool isWithin(const Instance& other) const;
    Instance* findChild(std::string_view childName);
    const ChildList& children();
    /// Itself and then its descendants, each before its own.
    std::vector<Instance*> subtree();

    /// `newParent` must be of the same world, and not within this.
    void setParent(lua_State* L, Instance* newParent);
    /// Gives one that has just been made its place, without telling scripts.
    void placeUnder(Instance& newParent);
    void rename(lua_State* L, std::string_view newName);
    void destroy(lua_State* L);
    /// Null unless it is `Archivable`.
    Instance* clone();
    /// Without its children, and whether or not it is `Archivable`.
    Instance& cloneAlone();
    /// Parks the running thread, which must then yield, until a child has this name.
    void waitForChild(lua_State* L, std::string_view childName, std::optional<double> seconds);
    [[nodiscard]] bool isDestroyed() const { return wasDestroyed; }
    /// `DescendantRemoving` is firing for it.
    [[nodiscard]] bool isLeaving() const { return isAboutToLeave; }

    // Properties: instance_properties.cpp.

    /// As a script reads it. It needs the engine when nothing here knows the value.
    Value get(lua_State* L, const Slot& property);
    Value get(lua_State* L, std::string_view property) { return get(L, type[property]); }
    /// As a script sets it. The value must have the property's type.
    void set(lua_State* L, const Slot& property, const Value& value);
    void set(lua_State* L, std::string_view property, const Value& value) { set(L, type[property], value); }

    // These go past the property's own code.
    /// What was stored, or else its first value. Null when there is neither.
    const Value* stored(const Slot& property);
    /// For a property that has a first value. It throws if the project gives one that Mohs cannot read.
    const Value& known(std::string_view property);
    template<typename T>
    const T& stored(std::string_view property)
    {
        return std::get<T>(known(property));
    }
    /// Whether a script or the project has given it a value.
    [[nodiscard]] bool hasChanged(const Slot& property);
    void store(lua_State* L, const Slot& property, const Value& value);
    void store(lua_State* L, std::string_view property, const Value& value) { store(L, type[property], value); }
    /// From now on only the engine knows it.
    void forget(const Slot& property);
    /// For one that no script has seen yet.
    Instance& with(std::string_view property, Value value);

    // Attributes and tags: instance_labels.cpp.

    struct Labels
    {
        std::map<std::string, Value, std::less<>> attributes;
        /// In the order that they were added.
        Strings tags;
        /// Its file has more, which Mohs cannot read.
        bool hasUnreadAttributes = false;
    };

    const Labels& labels();
    /// Nil removes it.
    void setAttribute(lua_State* L, std::string_view attribute, const Value& value);
    [[nodiscard]] bool hasTag(std::string_view tag);
    void setTag(lua_State* L, std::string_view tag, bool isOn);

    // Signals and callbacks.

    enum class Topic : uint8_t
    {
        Event,
        Property,
        Attribute,
    };

    /// Made on first use.
    Signal& signal(std::string_view signalName, Topic topic = Topic::Event);
    /// Null until then.
    [[nodiscard]] Signal* findSignal(std::string_view signalName, Topic topic = Topic::Event) const;
    /// Null unless something listens to it.
    [[nodiscard]] Signal* heard(std::string_view signalName, Topic topic = Topic::Event) const;
    /// Fires the event with these values.
    void fire(lua_State* L, std::string_view event, std::span<const Value> arguments);
    void fire(lua_State* L, std::string_view event, std::initializer_list<Value> arguments)
    {
        fire(L, event, std::span(arguments));
    }
    /// Also on each client's copy, unless that client cannot see an Instance among the arguments.
    void fireEverywhere(lua_State* L, std::string_view event, std::initializer_list<Value> arguments);

    /// For a callback, or for a method that a test has replaced. The function, or nil, is at `index`.
    void setFunction(lua_State* L, const Slot& member, int index);
    /// False, with nothing pushed, when none has been set.
    bool pushFunction(lua_State* L, const Slot& member) const;
    /// Calls `action` once, when a callback is next set.
    void whenCallbackIsSet(std::function<void(lua_State*)> action);

    // A client's copies of its server's instances (replica.h).

    [[nodiscard]] Instance* original() const { return ownOriginal; }
    /// Itself if it is a server's, and null if a client has made it.
    [[nodiscard]] Instance* onServer();

    void trace(Heap& heap) override;

    World& world;
    const Class& type;
    Attachments state;

private:
    friend class ChildList;
    friend class Replica;
    friend class World;

    /// A thread in `WaitForChild`.
    struct Waiter
    {
        Wakeup wakeup;
    };

    /// What few instances need.
    struct Extras
    {
        /// By `Topic`.
        std::array<std::map<std::string, Signal*, std::less<>>, 3> signals;
        std::vector<std::pair<const Slot*, Ref>> functions;
        std::vector<std::function<void(lua_State*)>> onCallbackSet;
        std::multimap<std::string, std::shared_ptr<Waiter>, std::less<>> waiters;
        std::vector<Instance*> copies;
    };

    Extras& extras();
    Labels& ownLabels();
    void charge(ptrdiff_t bytes);

    /// Before a change. A client that lags must have its copy by then, or it would see the change too soon.
    void prepareCopies();
    void replicate(lua_State* L, const Change& change);
    [[nodiscard]] bool hasCopies() const { return extrasIfAny && !extrasIfAny->copies.empty(); }

    void takeContentsOf(const Instance& source);
    // These are in instance_declared.cpp.
    void loadDeclared();
    void loadSaved(const PlaceNode& declared);
    void declare(std::string_view property, const Json& json);
    void declareAttributes(const Json& attributes);
    void declareReference(std::string_view property, const PlaceNode* target);
    void followRojoTargets();
    /// What its model file gives it, which `values` does not copy.
    const Value* findSaved(const Slot& property);

    /// What a script or the project has given it, or null.
    const Value* findGiven(const Slot& property);
    Value* findStored(const Slot& property);
    void put(const Slot& property, Value value);
    void announce(lua_State* L, const Slot& property);

    void relink(Instance* newParent);
    void announceLeaving(lua_State* L, const Instance* newParent);
    void announceMove(lua_State* L, Instance* oldParent, const std::vector<Instance*>& moved);
    void wakeWaiters(lua_State* L, Instance& child);

    std::string ownName;
    /// Until its parent has loaded all its children, it is not among them.
    Instance* ownParent = nullptr;
    Instance* ownService = nullptr;
    ChildList::Links links;
    ChildList childList;
    const PlaceNode* ownNode = nullptr;
    Instance* ownOriginal = nullptr;
    Ref userdata;
    std::vector<std::pair<const Slot*, Value>> values;
    std::unique_ptr<Labels> labelsIfAny;
    std::unique_ptr<Extras> extrasIfAny;
    /// The node or the original may have more.
    bool hasAllChildren = true;
    /// The node's properties, attributes and tags have been read.
    bool hasDeclared = true;
    bool wasCloned = false;
    bool wasDestroyed = false;
    bool isAboutToLeave = false;
};

/// Pushes the instance, or nil.
int give(lua_State* L, Instance* instance);
/// Pushes them as an array.
int give(lua_State* L, const std::vector<Instance*>& instances);

/// What a value takes beyond its own size.
ptrdiff_t bytesHeldBy(const Value& value);

} // namespace mohs
