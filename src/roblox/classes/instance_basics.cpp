#include "roblox/classes/classes.h"

#include "roblox/members.h"
#include "roblox/missing_member.h"
#include "roblox/needs_engine.h"
#include "roblox/relatives.h"
#include "roblox/signal.h"
#include "roblox/world.h"
#include "vm/runtime.h"
#include "vm/stack.h"

// What every instance has: a name, a class, a parent, and an end.
namespace mohs
{

namespace
{

constexpr size_t kLongestName = 100;

/// The classes whose new instances, and those of their subclasses, are not named after them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kFirstNames = {{
    {"BindableEvent", "Event"},
    {"BindableFunction", "Function"},
    {"BodyColors", "Body Colors"},
    {"Clothing", "Clothing"},
    {"CornerWedgePart", "CornerWedge"},
    {"DataModelMesh", "Mesh"},
    {"ShirtGraphic", "Shirt Graphic"},
    {"TrussPart", "Truss"},
    {"UnionOperation", "Union"},
    {"ValueBase", "Value"},
    {"WedgePart", "Wedge"},
}};

Value getName(lua_State* /*L*/, Instance& instance)
{
    return instance.name();
}

void setName(lua_State* L, Instance& instance, const Value& value)
{
    instance.rename(L, std::string_view(std::get<std::string>(value)).substr(0, kLongestName));
}

Value getClassName(lua_State* L, Instance& instance)
{
    if (!instance.hasUnknownClass())
        return std::string(instance.type.name());
    // In a file that Roblox wrote, a class that Mohs lacks is no typo.
    const PlaceNode* node = instance.node();
    if (!node || !node->table)
        needEngine(L, format("{}.ClassName", instance.name()));
    return node->className;
}

Value getParent(lua_State* /*L*/, Instance& instance)
{
    return valueOf(instance.parent());
}

std::string_view nameOrNull(const Instance* instance)
{
    return instance ? std::string_view(instance->name()) : "NULL";
}

bool belongsToEngine(const Instance& instance)
{
    return instance.world.isGame(instance) || instance.type.info.isService || instance.type.name() == "Terrain";
}

[[noreturn]] void raiseLocked(lua_State* L, const Instance& instance, const Instance* newParent)
{
    raise(
        L,
        format(
            "The Parent property of {} is locked, current parent: {}, new parent {}",
            instance.name(),
            nameOrNull(instance.parent()),
            nameOrNull(newParent)
        )
    );
}

void setParent(lua_State* L, Instance& instance, const Value& value)
{
    Instance* parent = instanceIn(value);
    if (!instance.world.isSimulated())
        needEngine(L, format("setting {}.Parent", instance.name()), true);
    if (parent == instance.parent())
        return;
    if (instance.isDestroyed() || belongsToEngine(instance))
        raiseLocked(L, instance, parent);
    if (parent && &parent->world != &instance.world)
        raise(L, format("the Parent of {} must be nil or an instance of the same server or client", instance.name()));
    if (parent == &instance)
        raise(L, format("Attempt to set {} as its own parent", instance.fullName()));
    if (parent && parent->isWithin(instance))
        raise(
            L,
            format(
                "Attempt to set parent of {} to {} would result in circular reference",
                instance.fullName(),
                parent->fullName()
            )
        );

    if (instance.isLeaving())
        Runtime::of(L).recorder().print(format(
            "Something unexpectedly tried to set the parent of {} to {} while it was being removed.\n",
            instance.name(),
            nameOrNull(parent)
        ));
    else
        instance.setParent(L, parent);
}

void destroyIfAllowed(lua_State* L, Instance& instance)
{
    if (belongsToEngine(instance))
        raiseLocked(L, instance, nullptr);
    instance.destroy(L);
}

int destroy(lua_State* L)
{
    Instance& instance = Instance::self(L);
    if (!instance.world.isSimulated() && instance.node())
        needEngine(L, nameOfMember(instance, "Destroy", ':'), true);
    destroyIfAllowed(L, instance);
    return 0;
}

int clearAllChildren(lua_State* L)
{
    Instance& instance = Instance::self(L);
    Heap::Pins pins(instance.world.heap);
    for (Instance* child : pinnedChildren(pins, instance))
        if (child->parent() == &instance && !belongsToEngine(*child))
            child->destroy(L);
    return 0;
}

int remove(lua_State* L)
{
    Instance& instance = Instance::self(L);
    Heap::Pins pins(instance.world.heap);
    std::vector<Instance*> subtree = instance.subtree();
    for (Instance* each : subtree)
        pins.add(each);
    for (Instance* each : subtree)
        setParent(L, *each, {});
    return 0;
}

int clone(lua_State* L)
{
    Instance& instance = Instance::self(L);
    if (!instance.type.info.isCreatable && !instance.hasUnknownClass())
        raise(L, format("{} cannot be cloned", instance.name()));
    return give(L, instance.clone());
}

int getPropertyChangedSignal(lua_State* L)
{
    Instance& instance = Instance::self(L);
    if (instance.hasUnknownClass() && !instance.type.find(checkText(L, 2)))
        needEngineForMethod(L);
    instance.signal(checkProperty(L, 2, instance).name(), Instance::Topic::Property).push(L);
    return 1;
}

/// Raises unless the property has a default to go back to or to compare with.
const Slot& checkDefaulted(lua_State* L, const Instance& instance)
{
    const Slot& property = checkProperty(L, 2, instance);
    if (!property.first)
        needEngineForMethod(L);
    return property;
}

int isPropertyModified(lua_State* L)
{
    Instance& instance = Instance::self(L);
    const Slot& property = checkDefaulted(L, instance);
    return give(L, instance.get(L, property) != *property.first);
}

int resetPropertyToDefault(lua_State* L)
{
    Instance& instance = Instance::self(L);
    const Slot& property = checkDefaulted(L, instance);
    instance.set(L, property, *property.first);
    return 0;
}

} // namespace

void addInstanceBasics(Behaviours& all)
{
    for (auto [className, name] : kFirstNames)
        all.push_back({.className = className, .firstName = name});
    all.push_back({
        .className = "Object",
        .methods = {{"GetPropertyChangedSignal", getPropertyChangedSignal}},
        .properties = {{"ClassName", getClassName, nullptr, Reach::Everywhere}},
    });
    all.push_back({
        .className = "Instance",
        .methods =
            {{"Destroy", destroy, Reach::Everywhere},
             {"ClearAllChildren", clearAllChildren},
             {"Remove", remove},
             {"Clone", clone},
             {"IsPropertyModified", isPropertyModified},
             {"ResetPropertyToDefault", resetPropertyToDefault}},
        .properties =
            {{"Name", getName, setName, Reach::Everywhere}, {"Parent", getParent, setParent, Reach::Everywhere}},
        .firstValues = {{"Sandboxed", false}},
    });
}

} // namespace mohs
