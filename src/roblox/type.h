#pragma once

#include <cstdint>

namespace mohs
{

/// What a property holds, or what a value is.
enum class Type : uint8_t
{
    /// One that no script can make or read here.
    Unknown,
    Bool,
    Int32,
    Int64,
    Float,
    Double,
    String,
    Instance,
    EnumItem,
    Vector3,
    // The data types whose values are userdata of plain bytes.
    Axes,
    BrickColor,
    CFrame,
    Color3,
    ColorSequence,
    Content,
    DateTime,
    Faces,
    Font,
    NumberRange,
    NumberSequence,
    PhysicalProperties,
    Ray,
    Rect,
    Region3int16,
    UDim,
    UDim2,
    Vector2,
    ColorSequenceKeypoint,
    DockWidgetPluginGuiInfo,
    FloatCurveKey,
    NumberSequenceKeypoint,
    Path2DControlPoint,
    PathWaypoint,
    Region3,
    RotationCurveKey,
    SecurityCapabilities,
    TweenInfo,
    User,
    Vector2int16,
    Vector3int16,
    // The data types that change, or hold other Luau values. No property holds one.
    CatalogSearchParams,
    OverlapParams,
    RaycastParams,
    SharedTable,
    ValueCurveKey,
};

/// The tags of our userdata. Those from `FirstTypeTag` on stand for the types above.
enum UserdataTag : uint8_t
{
    /// The tags below this one are those of `src/vm`.
    InstanceTag = 4,
    SignalTag,
    ConnectionTag,
    RecordTag,
    RandomTag,
    EnumTag,
    EnumsTag,
    FirstTypeTag = 16,
};

/// Whether a `Datum` can hold it.
constexpr bool isPlainBytes(Type type)
{
    return type >= Type::Axes && type < Type::CatalogSearchParams;
}

constexpr int tagOf(Type type)
{
    return FirstTypeTag + static_cast<int>(type);
}

constexpr Type typeOfTag(int tag)
{
    bool isOurs = tag >= FirstTypeTag && tag <= tagOf(Type::ValueCurveKey);
    return isOurs ? static_cast<Type>(tag - FirstTypeTag) : Type::Unknown;
}

} // namespace mohs
