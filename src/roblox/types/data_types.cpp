#include "roblox/types/data_types.h"

#include "roblox/needs_engine.h"
#include "roblox/types/binding.h"
#include "roblox/types/families.h"

#include <array>

namespace mohs
{

namespace
{

/// In the order of `Type`.
constexpr std::array kTypeNames = {
    "userdata",
    "boolean",
    "number",
    "number",
    "number",
    "number",
    "string",
    "Instance",
    "EnumItem",
    "Vector3",
    "Axes",
    "BrickColor",
    "CFrame",
    "Color3",
    "ColorSequence",
    "Content",
    "DateTime",
    "Faces",
    "Font",
    "NumberRange",
    "NumberSequence",
    "PhysicalProperties",
    "Ray",
    "Rect",
    "Region3int16",
    "UDim",
    "UDim2",
    "Vector2",
    "ColorSequenceKeypoint",
    "DockWidgetPluginGuiInfo",
    "FloatCurveKey",
    "NumberSequenceKeypoint",
    "Path2DControlPoint",
    "PathWaypoint",
    "Region3",
    "RotationCurveKey",
    "SecurityCapabilities",
    "TweenInfo",
    "User",
    "Vector2int16",
    "Vector3int16",
    "CatalogSearchParams",
    "OverlapParams",
    "RaycastParams",
    "SharedTable",
    "ValueCurveKey",
};
static_assert(kTypeNames.size() == static_cast<size_t>(Type::ValueCurveKey) + 1);

/// Roblox's servers hand out the ids of a domain, and how a User is written as text is not documented.
constexpr binding::DataType kUser = {
    .type = Type::User,
    .constructors = {
        {"fromId", [](lua_State* L) -> int { needEngine(L, "User.fromId"); }},
        {"fromString", [](lua_State* L) -> int { needEngine(L, "User.fromString"); }},
    },
};

} // namespace

const char* typeNameOf(Type type)
{
    return kTypeNames[static_cast<size_t>(type)];
}

void openDataTypes(lua_State* L)
{
    lua_rawcheckstack(L, 8);
    binding::openBrickColor(L);
    binding::openCapabilities(L);
    binding::openCFrame(L);
    binding::openColor3(L);
    binding::openContent(L);
    binding::openCurveKeys(L);
    binding::openDockWidgetInfo(L);
    binding::openFaces(L);
    binding::openFont(L);
    binding::openInt16Vectors(L);
    binding::openPathPoints(L);
    binding::openPhysicalProperties(L);
    binding::openQueryParams(L);
    binding::openRayAndRegion(L);
    binding::openSequences(L);
    binding::openSharedTable(L);
    binding::openTweenInfo(L);
    binding::openUDims(L);
    binding::openUnicode(L);
    binding::openVector2(L);
    binding::openVector3(L);
    binding::open(L, kUser);
}

} // namespace mohs
