#include "roblox/types/ray_and_region.h"

#include "roblox/types/binding.h"
#include "roblox/types/cframe.h"
#include "roblox/types/families.h"

#include <algorithm>

namespace mohs::binding
{

namespace
{

template<class T>
int createFromTwoVectors(lua_State* L)
{
    return result(L, T{argumentOr(L, 1, Vector3()), argumentOr(L, 2, Vector3())});
}

std::string vectorText(const Vector3& vector)
{
    return listed({vector.x, vector.y, vector.z});
}

Ray unit(const Ray& ray)
{
    return {ray.origin, unitOf(ray.direction)};
}

/// As in Roblox, it is right only for a unit ray.
Vector3 closestPoint(const Ray& ray, const Vector3& point)
{
    return ray.origin + (ray.direction * std::max(dot(point - ray.origin, ray.direction), 0.0F));
}

float distance(const Ray& ray, const Vector3& point)
{
    return magnitudeOf(point - closestPoint(ray, point));
}

std::string rayText(const Ray& ray)
{
    return format("{{{}}}, {{{}}}", vectorText(ray.origin), vectorText(ray.direction));
}

constexpr DataType kRay = {
    .type = Type::Ray,
    .constructors = {{"new", createFromTwoVectors<Ray>}},
    .fields = {field<&Ray::origin>("Origin"), field<&Ray::direction>("Direction"), field<unit>("Unit")},
    .methods = {{"ClosestPoint", bound<closestPoint>}, {"Distance", bound<distance>}},
    .metamethods = {{"__eq", equal<Ray>}, {"__tostring", bound<rayText>}},
};

CFrame center(const Region3& region)
{
    return {(region.min + region.max) * 0.5F};
}

Vector3 size(const Region3& region)
{
    return region.max - region.min;
}

int expandToGrid(lua_State* L)
{
    auto [min, max] = check<Region3>(L, 1);
    auto resolution = argument<float>(L, 2);
    if (!(resolution > 0))
        raise(L, "Resolution has to be a positive number");
    auto down = [&](float number) { return std::floor(number / resolution) * resolution; };
    auto up = [&](float number) { return std::ceil(number / resolution) * resolution; };
    return result(L, Region3{{down(min.x), down(min.y), down(min.z)}, {up(max.x), up(max.y), up(max.z)}});
}

std::string regionText(const Region3& region)
{
    return format("{}, 1, 0, 0, 0, 1, 0, 0, 0, 1; {}", vectorText(center(region).position), vectorText(size(region)));
}

constexpr DataType kRegion3 = {
    .type = Type::Region3,
    .constructors = {{"new", createFromTwoVectors<Region3>}},
    .fields = {field<center>("CFrame"), field<size>("Size")},
    .methods = {{"ExpandToGrid", expandToGrid}},
    .metamethods = {{"__eq", equal<Region3>}, {"__tostring", bound<regionText>}},
};

} // namespace

void openRayAndRegion(lua_State* L)
{
    open(L, kRay);
    open(L, kRegion3);
}

} // namespace mohs::binding
