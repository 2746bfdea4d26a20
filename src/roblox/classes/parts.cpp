#include "roblox/classes/parts.h"

#include "project/models/model_file.h"
#include "roblox/classes/classes.h"
#include "roblox/enums.h"
#include "roblox/members.h"
#include "roblox/needs_engine.h"
#include "roblox/signal.h"
#include "roblox/types/physical_properties.h"
#include "vm/stack.h"

#include <unordered_set>

namespace mohs
{

namespace
{

constexpr float kSmallestSide = 0.001F;
constexpr float kLargestSide = 2048;

/// What physics changes, beside `CFrame`.
constexpr std::array<std::string_view, 3> kMotion = {"Position", "AssemblyLinearVelocity", "AssemblyAngularVelocity"};

struct PartState
{
    void trace(Heap& heap) const
    {
        for (Instance* joint : joints)
            heap.mark(joint);
        heap.mark(character);
    }

    void addJoint(Instance& joint)
    {
        if (joints.insert(&joint).second && joints.size() > 2 * jointsAtLastSweep)
        {
            std::erase_if(joints, [](const Instance* other) { return other->isDestroyed(); });
            jointsAtLastSweep = joints.size();
        }
    }

    /// When it was last placed, or let go in Workspace.
    Ticks placedAt = 0;
    /// Those that have named it as `Part0` or `Part1`, though they may no longer.
    std::unordered_set<Instance*> joints;
    size_t jointsAtLastSweep = 0;
    bool hasSavedJoints = false;
    /// What `holdInPlace` was given.
    Instance* character = nullptr;
};

/// Null unless the part is held in place.
Instance* characterHolding(Instance& part)
{
    const PartState* state = part.onServer() ? part.onServer()->state.find<PartState>() : nullptr;
    Instance* character = state && state->character ? part.world.view(*state->character) : nullptr;
    return character && part.isWithin(*character) ? character : nullptr;
}

bool isStill(Instance& part)
{
    const Value* velocity = part.stored(part.type["AssemblyLinearVelocity"]);
    return velocity && *velocity == Value(Vector3());
}

/// With those of its model file, which no script has assigned.
const std::unordered_set<Instance*>& allJointsOf(Instance& part)
{
    auto& state = part.state.get<PartState>();
    const PlaceNode* node = part.isClone() || part.original() ? nullptr : part.node();
    if (node && node->table && !std::exchange(state.hasSavedJoints, true))
        for (const PlaceNode* saved : node->model->jointsOf(*node))
            if (Instance* joint = part.world.instanceOf(*saved);
                joint->isA("JointInstance") || joint->isA("WeldConstraint"))
                state.addJoint(*joint);
    return state.joints;
}

/// The part at the joint's other end. Null unless the joint holds this one now.
Instance* partnerIn(Instance& joint, const Instance& part)
{
    Instance* first = instanceIn(joint.known("Part0"));
    Instance* second = instanceIn(joint.known("Part1"));
    if (!isInWorkspace(joint) || !joint.stored<bool>("Enabled") || (first != &part && second != &part))
        return nullptr;
    return first == &part ? second : first;
}

void forgetPlace(Instance& part)
{
    part.forget(part.type["CFrame"]);
    for (std::string_view property : kMotion)
        part.forget(part.type[property]);
}

/// For a part that has been in Workspace until now.
void settleInWorkspace(Instance& part)
{
    auto& state = part.state.get<PartState>();
    Ticks placedAt = std::exchange(state.placedAt, part.world.realm.schedule.now());
    if (part.stored<bool>("Anchored") || part.isA("Terrain") || (characterHolding(part) && isStill(part)))
        return;
    // A weld or a motor pulls its parts into place at once.
    auto pulls = [&part](Instance* joint) { return joint->isA("JointInstance") && partnerIn(*joint, part); };
    if (hasFramePassedSince(part.world, placedAt) || std::ranges::any_of(state.joints, pulls))
        forgetPlace(part);
}

/// Forgets what physics may have changed by now.
void settle(Instance& part)
{
    if (Instance* original = part.original())
    {
        if (!knownFrameOf(*original))
            forgetPlace(part);
    }
    else if (isInWorkspace(part))
        settleInWorkspace(part);
}

void onServiceChanged(Instance& part, const Instance* oldService)
{
    if (part.original())
        return;
    if (oldService && oldService->isA("Workspace"))
        settleInWorkspace(part);
    else if (isInWorkspace(part))
        part.state.get<PartState>().placedAt = part.world.realm.schedule.now();
}

[[noreturn]] void needPhysics(lua_State* L, const Instance& part, std::string_view member)
{
    needEngine(L, format("{}.{}, since physics may have moved {}", part.type.name(), member, part.name()));
}

/// Moving a part drags all that is joined to it.
void forgetJoinedTo(const std::vector<Instance*>& moved)
{
    std::unordered_set<Instance*> seen(moved.begin(), moved.end());
    for (std::vector<Instance*> waiting = moved; !waiting.empty();)
    {
        Instance& part = *waiting.back();
        waiting.pop_back();
        for (Instance* joint : allJointsOf(part))
        {
            Instance* partner = partnerIn(*joint, part);
            if (!partner || !seen.insert(partner).second)
                continue;
            forgetPlace(*partner);
            waiting.push_back(partner);
        }
    }
}

Value getCFrame(lua_State* L, Instance& part)
{
    return toDatum(frameOf(L, part, "CFrame"));
}

void setCFrame(lua_State* L, Instance& part, const Value& value)
{
    std::vector<std::pair<Instance*, std::optional<CFrame>>> places = {{&part, as<CFrame>(value)}};
    if (Instance* character = characterHolding(part))
    {
        std::optional<CFrame> old = knownFrameOf(part);
        CFrame motion = as<CFrame>(value) * old.value_or(CFrame()).inverse();
        for (Instance* other : character->subtree())
        {
            if (other == &part || !other->isA("BasePart") || !characterHolding(*other))
                continue;
            std::optional<CFrame> frame = knownFrameOf(*other);
            places.emplace_back(other, old && frame ? std::optional(motion * *frame) : std::nullopt);
        }
    }
    placeParts(L, places);
}

Value getPosition(lua_State* L, Instance& part)
{
    if (std::optional<CFrame> frame = knownFrameOf(part))
        return frame->position;
    const Value* own = part.stored(part.type["Position"]);
    if (!own)
        needPhysics(L, part, "Position");
    return *own;
}

/// Unlike `CFrame`, it moves the part alone.
void setPosition(lua_State* L, Instance& part, const Value& value)
{
    std::optional<CFrame> frame = knownFrameOf(part);
    if (frame)
        part.store(L, "CFrame", toDatum(CFrame{std::get<Vector3>(value), frame->rows}));
    else
        part.store(L, "Position", value);
}

template<size_t Index>
Value getVelocity(lua_State* L, Instance& part)
{
    settle(part);
    const Value* velocity = part.stored(part.type[kMotion[Index]]);
    if (!velocity)
        needPhysics(L, part, kMotion[Index]);
    return *velocity;
}

template<size_t Index>
void setVelocity(lua_State* L, Instance& part, const Value& value)
{
    settle(part);
    part.store(L, kMotion[Index], value);
}

template<size_t Index>
PropertyCode velocityNamed(std::string_view name)
{
    return {name, getVelocity<Index>, setVelocity<Index>};
}

void setAnchored(lua_State* L, Instance& part, const Value& value)
{
    settle(part);
    part.store(L, "Anchored", value);
}

void setCanTouch(lua_State* L, Instance& part, const Value& value)
{
    for (std::string_view event : {"Touched", "TouchEnded"})
        if (Signal* signal = part.findSignal(event); signal && !std::get<bool>(value))
            signal->disconnectAll(L);
    part.store(L, "CanTouch", value);
}

void setSize(lua_State* L, Instance& part, const Value& value)
{
    auto fit = [](float side) { return std::fmin(std::fmax(side, kSmallestSide), kLargestSide); };
    const auto& size = std::get<Vector3>(value);
    part.store(L, "Size", Vector3{fit(size.x), fit(size.y), fit(size.z)});
}

/// A part keeps a byte for each channel.
void setColor(lua_State* L, Instance& part, const Value& value)
{
    auto byte = [](float channel) { return std::floor((std::fmin(std::fmax(channel, 0.0F), 1.0F) * 255) + 1e-3F); };
    auto color = as<Color3>(value);
    part.store(L, "Color", toDatum(Color3::fromRgb(byte(color.r), byte(color.g), byte(color.b))));
}

/// The engine finds the volume of any shape but a block from its mesh.
Value getMass(lua_State* L, Instance& part)
{
    const Value& custom = part.known("CustomPhysicalProperties");
    std::optional<PhysicalProperties> matter =
        PhysicalProperties::ofMaterial(*part.stored<const EnumItem*>("Material"));
    if (!part.stored<std::string>("MaterialVariant").empty())
        matter.reset();
    if (std::holds_alternative<Datum>(custom))
        matter = as<PhysicalProperties>(custom);
    if (!matter || part.stored<const EnumItem*>("Shape")->name != "Block")
        needEngine(L, "Part.Mass");
    const auto& size = part.stored<Vector3>("Size");
    return static_cast<double>(size.x * size.y * size.z * matter->density);
}

int giveMass(lua_State* L)
{
    pushValue(L, Instance::self(L, "BasePart").get(L, "Mass"));
    return 1;
}

template<int End>
void setJointEnd(lua_State* L, Instance& joint, const Value& value)
{
    if (Instance* part = instanceIn(value))
        part->state.get<PartState>().addJoint(joint);
    joint.store(L, End == 0 ? "Part0" : "Part1", value);
}

/// A clone's joints were never assigned, so its parts learn of them here.
void onJointServiceChanged(Instance& joint, const Instance* /*oldService*/)
{
    for (std::string_view end : {"Part0", "Part1"})
    {
        Instance* part = instanceIn(joint.known(end));
        if (part && &part->world == &joint.world)
            part->state.get<PartState>().addJoint(joint);
    }
}

} // namespace

std::optional<CFrame> knownFrameOf(Instance& part)
{
    settle(part);
    const Value* frame = part.stored(part.type["CFrame"]);
    return frame ? std::optional(as<CFrame>(*frame)) : std::nullopt;
}

CFrame frameOf(lua_State* L, Instance& part, std::string_view member)
{
    std::optional<CFrame> frame = knownFrameOf(part);
    if (!frame)
        needPhysics(L, part, member);
    return *frame;
}

void holdInPlace(Instance& part, Instance* character)
{
    settle(part);
    part.state.get<PartState>().character = character;
}

void placeParts(lua_State* L, const std::vector<std::pair<Instance*, std::optional<CFrame>>>& places)
{
    if (places.empty())
        return;
    Heap::Pins pins(places[0].first->world.heap);
    std::vector<Instance*> joined;
    for (const auto& [part, frame] : places)
    {
        pins.add(part);
        settle(*part);
        if ((part->node() || part->state.find<PartState>()) && !allJointsOf(*part).empty())
            joined.push_back(part);
    }
    if (!joined.empty())
        forgetJoinedTo(joined);

    for (const auto& [part, frame] : places)
    {
        if (frame)
            part->store(L, "CFrame", toDatum(*frame));
        else
            forgetPlace(*part);
    }
}

void addParts(Behaviours& all)
{
    all.push_back({
        .className = "BasePart",
        .methods = {{"GetMass", giveMass}},
        .properties =
            {{"CFrame", getCFrame, setCFrame},
             {"Position", getPosition, setPosition},
             velocityNamed<1>("AssemblyLinearVelocity"),
             velocityNamed<2>("AssemblyAngularVelocity"),
             velocityNamed<1>("Velocity"),
             velocityNamed<2>("RotVelocity"),
             {"Anchored", nullptr, setAnchored},
             {"CanTouch", nullptr, setCanTouch},
             {"Size", nullptr, setSize},
             {"Color", nullptr, setColor}},
        .views =
            {positionOf("Position", "CFrame"),
             orientationOf("Orientation", "CFrame"),
             rotationOf("Rotation", "CFrame"),
             brickColorOf("BrickColor", "Color")},
        .firstValues =
            {{"AssemblyLinearVelocity", Vector3()},
             {"AssemblyAngularVelocity", Vector3()},
             {"LocalTransparencyModifier", 0.0}},
        .onServiceChanged = onServiceChanged,
        .settle = settle,
    });
    all.push_back({.className = "Part", .properties = {{"Mass", getMass}}});
    for (std::string_view className : {"JointInstance", "WeldConstraint"})
        all.push_back({
            .className = className,
            .properties = {{"Part0", nullptr, setJointEnd<0>}, {"Part1", nullptr, setJointEnd<1>}},
            .firstValues = {{"Enabled", true}, {"Part0", Value()}, {"Part1", Value()}},
            .onServiceChanged = onJointServiceChanged,
        });
}

} // namespace mohs
