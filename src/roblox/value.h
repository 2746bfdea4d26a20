#pragma once

#include "roblox/reflection.h"

#include <lua.h>

#include <optional>
#include <string>
#include <variant>

namespace mohs
{

class Instance;
struct Json;

struct Vector3
{
    float x = 0;
    float y = 0;
    float z = 0;

    bool operator==(const Vector3& other) const = default;
};

/// A value of one of the data types that are userdata, as the bytes that the userdata holds.
struct Datum
{
    Type type;
    std::string bytes;

    /// As `==` in a script, where -0 equals 0.
    bool operator==(const Datum& other) const;
};

/// What a property or an attribute holds. Only an Instance ties it to a VM.
using Value = std::variant<std::monostate, bool, double, std::string, Vector3, const EnumItem*, Datum, Instance*>;

/// `number` as a property of this type holds it.
double roundedFor(Type type, double number);

void pushValue(lua_State* L, const Value& value);
/// Nothing for a table, a function or whatever else no property or attribute can hold.
std::optional<Value> toValue(lua_State* L, int index);
/// The value at `index` as this property would hold it, after Roblox's coercions and rounding. Nothing when the
/// property cannot take it. The class of an Instance is the caller's to check.
std::optional<Value> toPropertyValue(lua_State* L, int index, const Member& property);
/// Nothing when Mohs has no such type.
std::optional<Value> valueOfDefault(const Member& property, const Default& first);
/// As a Rojo project or meta file writes it: with its type, such as `{ "Vector3": [...] }`, or for a `property`
/// without. Nothing when it is malformed, or of a type that `property` cannot hold.
std::optional<Value> valueOfRojoJson(const Json& json, const Member* property);

// These two are with `Instance`.
void pushInstance(lua_State* L, Instance* instance);
/// Null for any other value.
Instance* toInstance(lua_State* L, int index);

} // namespace mohs
