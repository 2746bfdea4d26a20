#include "roblox/classes/classes.h"

#include "project/models/model.h"
#include "roblox/classes/parts.h"
#include "roblox/members.h"
#include "vm/stack.h"

// Moving and measuring models.
namespace mohs
{

namespace
{

struct Box
{
    CFrame centre;
    Vector3 size;
};

/// The model's subtree. One of an unknown class may be a part.
std::vector<Instance*> contentsOf(lua_State* L, Instance& model)
{
    std::vector<Instance*> contents = model.subtree();
    if (std::ranges::any_of(contents, &Instance::hasUnknownClass))
        needEngineForMethod(L);
    return contents;
}

bool isMovable(const Instance& instance)
{
    return instance.isA("BasePart") && !instance.isA("Terrain");
}

/// The smallest that holds the model's parts, and is turned as `axes` is.
Box boxAround(lua_State* L, Instance& model, const CFrame& axes)
{
    std::optional<std::pair<Vector3, Vector3>> bounds;
    auto least = [](const Vector3& a, const Vector3& b)
    { return Vector3{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; };
    CFrame intoAxes = axes.rotation().inverse();
    for (Instance* part : contentsOf(L, model))
    {
        if (!isMovable(*part))
            continue;
        CFrame frame = intoAxes * frameOf(L, *part, "CFrame");
        Vector3 half = part->stored<Vector3>("Size") * 0.5F;
        auto reach = [&half](const Vector3& row)
        { return dot({std::abs(row.x), std::abs(row.y), std::abs(row.z)}, half); };
        Vector3 extent{reach(frame.rows[0]), reach(frame.rows[1]), reach(frame.rows[2])};
        Vector3 low = frame.position - extent;
        Vector3 high = frame.position + extent;
        bounds = bounds ? std::pair(least(bounds->first, low), -least(-bounds->second, -high)) : std::pair(low, high);
    }
    if (!bounds)
        return {axes, {}};
    auto [low, high] = *bounds;
    return {{axes.rotate((low + high) * 0.5F), axes.rows}, high - low};
}

/// Null when it has none, or that has left it.
Instance* primaryPartOf(lua_State* L, Instance& model)
{
    Instance* part = instanceIn(model.get(L, "PrimaryPart"));
    return part && part->isWithin(model) ? part : nullptr;
}

/// Until it is first set, it is the centre of the model's parts.
Value getWorldPivot(lua_State* L, Instance& model)
{
    if (const Value* given = model.stored(model.type["WorldPivot"]))
        return *given;
    return toDatum(boxAround(L, model, {}).centre);
}

/// The part whose pivot is the instance's, if any.
Instance* pivotPartOf(lua_State* L, Instance& instance)
{
    if (instance.isA("Model"))
        return primaryPartOf(L, instance);
    if (!instance.isA("BasePart"))
        needEngineForMethod(L);
    return &instance;
}

CFrame offsetOf(Instance& part)
{
    return as<CFrame>(part.known("PivotOffset"));
}

CFrame pivotOf(lua_State* L, Instance& instance)
{
    if (instance.isA("Camera"))
        return as<CFrame>(instance.get(L, "CFrame"));
    if (Instance* part = pivotPartOf(L, instance))
        return frameOf(L, *part, "CFrame") * offsetOf(*part);
    return as<CFrame>(instance.get(L, "WorldPivot"));
}

void pivotTo(lua_State* L, Instance& instance, const CFrame& target)
{
    if (instance.isA("Camera"))
    {
        instance.set(L, "CFrame", toDatum(target));
        return;
    }
    // A part that has fallen can still be put somewhere. Only the others' places stay unknown.
    Instance* pivotPart = pivotPartOf(L, instance);
    std::optional<CFrame> motion;
    if (!pivotPart || knownFrameOf(*pivotPart))
        motion = target * pivotOf(L, instance).inverse();

    Heap::Pins pins(instance.world.heap);
    std::vector<std::pair<Instance*, std::optional<CFrame>>> places;
    std::vector<std::pair<Instance*, CFrame>> pivots;
    for (Instance* each : contentsOf(L, instance))
    {
        pins.add(each);
        if (each == pivotPart)
            places.emplace_back(each, target * offsetOf(*each).inverse());
        else if (isMovable(*each))
        {
            std::optional<CFrame> frame = knownFrameOf(*each);
            places.emplace_back(each, frame && motion ? std::optional(*motion * *frame) : std::nullopt);
        }
        else if (each == &instance)
            pivots.emplace_back(each, target);
        else if (
            const Value* own = each->isA("Model") ? each->stored(each->type["WorldPivot"]) : nullptr; own && motion
        )
            pivots.emplace_back(each, *motion * as<CFrame>(*own));
    }
    for (const auto& [model, pivot] : pivots)
        model->store(L, "WorldPivot", toDatum(pivot));
    placeParts(L, places);
}

int getPivot(lua_State* L)
{
    push(L, pivotOf(L, Instance::self(L, "PVInstance")));
    return 1;
}

int setPivot(lua_State* L)
{
    pivotTo(L, Instance::self(L, "PVInstance"), check<CFrame>(L, 2));
    return 0;
}

int translateBy(lua_State* L)
{
    Instance& model = Instance::self(L, "Model");
    CFrame pivot = pivotOf(L, model);
    pivotTo(L, model, {pivot.position + check<Vector3>(L, 2), pivot.rows});
    return 0;
}

Box boxOfSelf(lua_State* L)
{
    Instance& model = Instance::self(L, "Model");
    return boxAround(L, model, pivotOf(L, model));
}

int getBoundingBox(lua_State* L)
{
    Box box = boxOfSelf(L);
    push(L, box.centre);
    push(L, box.size);
    return 2;
}

int getExtentsSize(lua_State* L)
{
    push(L, boxOfSelf(L).size);
    return 1;
}

Instance& checkPrimaryPart(lua_State* L)
{
    Instance* part = primaryPartOf(L, Instance::self(L, "Model"));
    if (!part)
        raise(L, format("Model:{}() failed because no PrimaryPart has been set", nameOfRunning(L)));
    return *part;
}

int getPrimaryPartCFrame(lua_State* L)
{
    push(L, frameOf(L, checkPrimaryPart(L), "CFrame"));
    return 1;
}

int setPrimaryPartCFrame(lua_State* L)
{
    CFrame offset = offsetOf(checkPrimaryPart(L));
    pivotTo(L, Instance::self(L), check<CFrame>(L, 2) * offset);
    return 0;
}

Value getPrimaryPart(lua_State* /*L*/, Instance& model)
{
    const Value* given = model.stored(model.type["PrimaryPart"]);
    Instance* part = given ? instanceIn(*given) : nullptr;
    return valueOf(part && !part->isDestroyed() ? model.world.view(*part) : nullptr);
}

/// Nothing here can scale it.
int getScale(lua_State* L)
{
    const PlaceNode* node = Instance::self(L, "Model").node();
    if (node && !node->properties["Scale"].isNull())
        needEngineForMethod(L);
    SavedValue saved = node && node->table ? node->table->at("ScaleFactor", node->row) : SavedValue();
    return give(L, saved.type == SavedType::Number ? roundedFor(Type::Float, saved.numbers[0]) : 1.0);
}

// An attachment's `CFrame` is from the part, or the attachment, that it is in.

CFrame frameAround(lua_State* L, Instance& attachment)
{
    CFrame offset;
    Instance* holder = attachment.parent();
    for (; holder && holder->isA("Attachment"); holder = holder->parent())
        offset = as<CFrame>(holder->get(L, "CFrame")) * offset;
    return holder && holder->isA("BasePart") ? frameOf(L, *holder, "CFrame") * offset : offset;
}

Value getWorldCFrame(lua_State* L, Instance& attachment)
{
    return toDatum(frameAround(L, attachment) * as<CFrame>(attachment.get(L, "CFrame")));
}

void setWorldCFrame(lua_State* L, Instance& attachment, const Value& value)
{
    attachment.set(L, "CFrame", toDatum(frameAround(L, attachment).inverse() * as<CFrame>(value)));
}

} // namespace

void addPivots(Behaviours& all)
{
    all.push_back({.className = "PVInstance", .methods = {{"GetPivot", getPivot}, {"PivotTo", setPivot}}});
    all.push_back({
        .className = "Model",
        .methods =
            {{"TranslateBy", translateBy},
             {"GetBoundingBox", getBoundingBox},
             {"GetExtentsSize", getExtentsSize},
             {"GetPrimaryPartCFrame", getPrimaryPartCFrame},
             {"SetPrimaryPartCFrame", setPrimaryPartCFrame},
             {"GetScale", getScale}},
        .properties = {{"WorldPivot", getWorldPivot}, {"PrimaryPart", getPrimaryPart}},
    });
    all.push_back({
        .className = "Attachment",
        .properties = {{"WorldCFrame", getWorldCFrame, setWorldCFrame}},
        .views = {
            positionOf("Position", "CFrame"),
            orientationOf("Orientation", "CFrame"),
            rotationOf("Rotation", "CFrame"),
            axisOf("Axis", "CFrame", 0),
            axisOf("SecondaryAxis", "CFrame", 1),
            positionOf("WorldPosition", "WorldCFrame"),
            orientationOf("WorldOrientation", "WorldCFrame"),
            rotationOf("WorldRotation", "WorldCFrame"),
            axisOf("WorldAxis", "WorldCFrame", 0),
            axisOf("WorldSecondaryAxis", "WorldCFrame", 1)
        },
    });
    all.push_back({
        .className = "Tool",
        .views = {
            positionOf("GripPos", "Grip"),
            axisOf("GripRight", "Grip", 0),
            axisOf("GripUp", "Grip", 1),
            axisOf("GripForward", "Grip", 2)
        },
    });
    all.push_back({.className = "Accoutrement", .views = {positionOf("AttachmentPos", "AttachmentPoint")}});
}

} // namespace mohs
