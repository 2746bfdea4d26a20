#include "roblox/classes/classes.h"

#include "project/models/model.h"
#include "roblox/classes/collision_groups.h"
#include "roblox/classes/parts.h"
#include "roblox/geometry.h"
#include "roblox/members.h"
#include "roblox/needs_engine.h"
#include "roblox/types/binding.h"

#include <unordered_set>

// Rays and overlaps. A part whose shape or place only the engine knows spoils each answer that it could change.
namespace mohs
{

namespace
{

constexpr float kLongestRay = 15000;
/// The header that a file holds for terrain with no voxels.
constexpr size_t kEmptyTerrainBytes = 2;

using Instances = std::unordered_set<const Instance*>;

/// What RaycastParams and OverlapParams have in common.
struct Filter
{
    Instances excluded;
    /// A part must be within each.
    std::vector<Instances> included;
    std::string group = "Default";
    bool respectsCanCollide = false;
    size_t mostParts = 0;
};

/// Pops a list.
Instances takeInstances(lua_State* L)
{
    Instances instances;
    for (int at = 0; (at = lua_rawiter(L, -1, at)) >= 0; lua_pop(L, 2))
        instances.insert(toInstance(L, -1));
    lua_pop(L, 1);
    return instances;
}

Filter filterAt(lua_State* L, int index, Type type)
{
    Filter filter;
    if (lua_isnoneornil(L, index))
        return filter;
    binding::pushContents(L, index, type);
    int fields = lua_gettop(L);
    lua_rawgetfield(L, fields, "FilterType");
    bool listIncludes = toEnumItem(L, -1)->name == "Include";
    for (auto [name, includes] :
         {std::pair("FilterDescendantsInstances", listIncludes),
          {"IncludeInstances", true},
          {"ExcludeInstances", false}})
    {
        if (lua_rawgetfield(L, fields, name) == LUA_TNIL)
            continue;
        if (includes)
            filter.included.push_back(takeInstances(L));
        else
            filter.excluded.merge(takeInstances(L));
    }
    lua_rawgetfield(L, fields, "CollisionGroup");
    filter.group = checkText(L, -1);
    lua_rawgetfield(L, fields, "RespectCanCollide");
    filter.respectsCanCollide = lua_toboolean(L, -1) != 0;
    lua_rawgetfield(L, fields, "MaxParts");
    filter.mostParts = static_cast<size_t>(std::max(lua_tointeger(L, -1), 0));
    lua_settop(L, fields - 1);
    return filter;
}

bool isWithinAny(const Instance& part, const Instances& holders)
{
    for (const Instance* above = &part; above && !holders.empty(); above = above->parent())
        if (holders.contains(above))
            return true;
    return false;
}

[[noreturn]] void needEngineBecauseOf(lua_State* L, const Instance& part, std::string_view why)
{
    needEngine(L, format("{}:{}, since {} {}", Instance::self(L).type.name(), nameOfRunning(L), why, part.fullName()));
}

bool passes(lua_State* L, Instance& part, const Filter& filter)
{
    auto holds = [&part](const Instances& holders) { return isWithinAny(part, holders); };
    if (holds(filter.excluded) || !std::ranges::all_of(filter.included, holds))
        return false;
    // `CanQuery` counts only for a part that does not collide.
    if (!part.stored<bool>("CanCollide") && (filter.respectsCanCollide || !part.stored<bool>("CanQuery")))
        return false;
    const auto& group = part.stored<std::string>("CollisionGroup");
    std::optional<bool> collides = groupsCollide(part.world, group, filter.group);
    if (!collides)
        needEngineBecauseOf(L, part, "no script has registered the collision group of the query or of");
    return *collides;
}

/// Nothing for a mesh, a union or a truss.
std::optional<Shape> shapeOf(Instance& part)
{
    constexpr std::array<std::string_view, 5> kNames = {"Block", "Ball", "Cylinder", "Wedge", "CornerWedge"};
    if (part.isA("Part"))
        return Shape(std::ranges::find(kNames, part.stored<const EnumItem*>("Shape")->name) - kNames.begin());
    if (part.isA("WedgePart"))
        return Shape::Wedge;
    if (part.isA("CornerWedgePart"))
        return Shape::CornerWedge;
    return part.isA("VehicleSeat") ? std::optional(Shape::Block) : std::nullopt;
}

/// Nothing when physics may have moved it.
std::optional<Solid> boxOf(Instance& part)
{
    std::optional<CFrame> frame = knownFrameOf(part);
    return frame ? std::optional(Solid{Shape::Block, *frame, part.stored<Vector3>("Size")}) : std::nullopt;
}

/// Calls `visit` with each part that the filter lets through, and whose bounding box `isNear` accepts.
template<class IsNear, class Visit>
void forEachCandidate(lua_State* L, const Filter& filter, const IsNear& isNear, const Visit& visit)
{
    for (Instance* part : Instance::self(L, "WorldRoot").subtree())
    {
        if (!part->isA("BasePart") || part->type.name() == "Terrain")
            continue;
        std::optional<Solid> box = boxOf(*part);
        if ((box && !isNear(*box)) || !passes(L, *part, filter))
            continue;
        if (!box)
            needEngineBecauseOf(L, *part, "physics may have moved");
        visit(*part, *box);
    }
}

int readResult(lua_State* L)
{
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL)
        raiseNoMember(L, checkText(L, 2), "RaycastResult");
    return 1;
}

void pushResult(lua_State* L, Instance& part, const Vector3& origin, const Vector3& direction, const RayHit& hit)
{
    auto along = [&hit](float from, float by) { return static_cast<float>(from + (by * hit.fraction)); };
    lua_newuserdata(L, 0);
    pushNewMetatable(
        L, "RaycastResult", [](lua_State* running) { return give(running, std::string_view("RaycastResult")); }
    );
    lua_createtable(L, 0, 5);
    part.push(L);
    lua_setfield(L, -2, "Instance");
    binding::setField(
        L, "Position", Vector3{along(origin.x, direction.x), along(origin.y, direction.y), along(origin.z, direction.z)}
    );
    binding::setField(L, "Distance", along(0, magnitudeOf(direction)));
    binding::setField(L, "Normal", hit.normal);
    binding::setField(L, "Material", part.stored<const EnumItem*>("Material"));
    lua_pushcclosure(L, readResult, "__index", 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

void checkHasNoTerrain(lua_State* L, const Filter& filter)
{
    Instance* terrain = Instance::self(L, "WorldRoot").findChild("Terrain");
    const PlaceNode* node = terrain && terrain->node() ? &terrain->node()->opened() : nullptr;
    bool hasVoxels = node && node->table && node->table->at("SmoothGrid", node->row).text.size() > kEmptyTerrainBytes;
    if (hasVoxels && passes(L, *terrain, filter))
        needEngineBecauseOf(L, *terrain, "it might hit");
}

int raycast(lua_State* L)
{
    auto origin = check<Vector3>(L, 2);
    auto direction = check<Vector3>(L, 3);
    Filter filter = filterAt(L, 4, Type::RaycastParams);
    if (float length = magnitudeOf(direction); length > kLongestRay)
        direction = direction * (kLongestRay / length);
    checkHasNoTerrain(L, filter);

    Instance* nearest = nullptr;
    bool isCertain = true;
    RayHit first{INFINITY};
    auto isNear = [&](const Solid& box) { return distanceToBox(box, origin) == 0 || castRay(box, origin, direction); };
    auto visit = [&](Instance& part, Solid solid)
    {
        std::optional<Shape> shape = shapeOf(part);
        solid.shape = shape.value_or(Shape::Block);
        std::optional<RayHit> hit = castRay(solid, origin, direction);
        if (!shape && !hit)
            hit = RayHit{0};
        if (!hit || hit->fraction >= first.fraction)
            return;
        nearest = &part;
        isCertain = shape.has_value();
        first = *hit;
    };
    forEachCandidate(L, filter, isNear, visit);
    if (!nearest)
        return giveNil(L);
    if (!isCertain)
        needEngineBecauseOf(L, *nearest, "only the engine knows the shape of");
    pushResult(L, *nearest, origin, direction, first);
    return 1;
}

/// `overlaps` has the last word on each part whose box is near.
template<class IsNear, class Overlaps>
int giveParts(lua_State* L, int filterIndex, const IsNear& isNear, const Overlaps& overlaps)
{
    Filter filter = filterAt(L, filterIndex, Type::OverlapParams);
    std::vector<Instance*> parts;
    auto visit = [&](Instance& part, const Solid& box)
    {
        if (overlaps(part, box))
            parts.push_back(&part);
    };
    forEachCandidate(L, filter, isNear, visit);
    if (filter.mostParts > 0 && parts.size() > filter.mostParts)
        parts.resize(filter.mostParts);
    return give(L, parts);
}

bool always(Instance& /*part*/, const Solid& /*box*/)
{
    return true;
}

int getPartBoundsInBox(lua_State* L)
{
    Solid region{Shape::Block, check<CFrame>(L, 2), check<Vector3>(L, 3)};
    return giveParts(L, 4, [&region](const Solid& box) { return boxesOverlap(box, region); }, always);
}

int getPartBoundsInRadius(lua_State* L)
{
    auto centre = check<Vector3>(L, 2);
    double radius = luaL_checknumber(L, 3);
    return giveParts(L, 4, [&](const Solid& box) { return distanceToBox(box, centre) < radius; }, always);
}

int getPartsInPart(lua_State* L)
{
    Instance& given = Instance::check(L, 2, "BasePart");
    Solid region{Shape::Block, frameOf(L, given, "CFrame"), given.stored<Vector3>("Size")};
    auto isBall = [L](Instance& part)
    {
        std::optional<Shape> shape = shapeOf(part);
        if (shape != Shape::Block && shape != Shape::Ball)
            needEngineBecauseOf(L, part, "only the engine knows what overlaps the shape of");
        return shape == Shape::Ball;
    };
    auto overlaps = [&](Instance& part, const Solid& box)
    {
        if (&part == &given)
            return false;
        if (isBall(part) && isBall(given))
            return magnitudeOf(box.frame.position - region.frame.position) < radiusOfBall(box) + radiusOfBall(region);
        if (isBall(part))
            return distanceToBox(region, box.frame.position) < radiusOfBall(box);
        return !isBall(given) || distanceToBox(box, region.frame.position) < radiusOfBall(region);
    };
    return giveParts(L, 3, [&region](const Solid& box) { return boxesOverlap(box, region); }, overlaps);
}

} // namespace

void addSpatialQueries(Behaviours& all)
{
    all.push_back({
        .className = "WorldRoot",
        .methods = {
            {"Raycast", raycast},
            {"GetPartBoundsInBox", getPartBoundsInBox},
            {"GetPartBoundsInRadius", getPartBoundsInRadius},
            {"GetPartsInPart", getPartsInPart}
        },
    });
}

} // namespace mohs
