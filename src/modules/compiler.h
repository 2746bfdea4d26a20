#pragma once

#include "modules/source_facts.h"
#include "platform/result.h"

#include <array>

namespace mohs
{

/// Roblox's globals that only the engine can serve.
inline constexpr std::array kEngineLibraries = {
    "Axes",
    "BrickColor",
    "CatalogSearchParams",
    "CFrame",
    "Color3",
    "ColorSequence",
    "ColorSequenceKeypoint",
    "Content",
    "DockWidgetPluginGuiInfo",
    "Enum",
    "Faces",
    "FloatCurveKey",
    "Font",
    "Instance",
    "NumberRange",
    "NumberSequence",
    "NumberSequenceKeypoint",
    "OverlapParams",
    "Path2DControlPoint",
    "PathWaypoint",
    "PhysicalProperties",
    "Ray",
    "RaycastParams",
    "Rect",
    "Region3",
    "Region3int16",
    "RotationCurveKey",
    "SecurityCapabilities",
    "SharedTable",
    "TweenInfo",
    "UDim",
    "UDim2",
    "ValueCurveKey",
    "Vector2",
    "Vector2int16",
    "Vector3",
    "Vector3int16",
};

struct CompileSettings
{
    int optimizationLevel = 1;
    bool coverage = false;
};

/// Something that coverage counts.
struct Statement
{
    int line = 0;
    /// Where the function that this statement opens is defined, or 0.
    int functionLine = 0;
    std::string functionName;
};

struct Compiled
{
    std::string bytecode;
    SourceFacts facts;
    /// Under coverage: all of them, also those that the bytecode lacks because a constant rules them out.
    std::vector<Statement> statements;
    /// The code could tell that garbage has been collected.
    bool seesCollections = contains(bytecode, "__mode") || contains(bytecode, "gcinfo");
};

/// A syntax error comes back as `name:line: message`.
Result<Compiled> compileSource(std::string_view source, std::string_view name, const CompileSettings& settings);

} // namespace mohs
