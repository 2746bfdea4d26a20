#pragma once

#include "vm/stack.h"

namespace mohs
{

class Object;

/// What scripts can do with an `Object` or a `Record`.
struct Class
{
    std::string_view name;
    /// What else `IsA` holds for.
    std::vector<std::string_view> bases;
    std::vector<luaL_Reg> methods;
    std::vector<std::string_view> signals;
    /// Members such as `ProcessReceipt`, which are set to a function.
    std::vector<std::string_view> callbacks;
    /// Properties that scripts may set, with their first values.
    Json::Object settable;
    /// Pushes a property that has to be worked out, or returns false.
    bool (*pushProperty)(lua_State* L, Object& object, std::string_view name) = nullptr;
    /// Roblox has no member that this lacks.
    bool isWhollyKnown = false;
    bool isService = false;
    /// `Instance.new` makes it, as an object in the tree or else as a record.
    enum class Made : uint8_t
    {
        Never,
        AsObject,
        AsRecord,
    } made = Made::Never;
    /// What `typeof` gives for a record.
    const char* typeName = "Instance";

    [[nodiscard]] bool isA(std::string_view other) const;
};

/// Null when it is not simulated.
const Class* findClass(std::string_view name);

/// A method whose errors come from a service, and so reach the script with no position before them.
template<Result<int> (*Function)(lua_State*)>
int serviceMethod(lua_State* L)
{
    Result<int> count = Function(L);
    if (!count)
        raiseBare(L, count.error().message);
    return *count;
}

/// For a member that Roblox has and we lack. It fails by name.
int unsimulatedMethod(lua_State* L);

[[noreturn]] void raiseMissingColon(lua_State* L);

} // namespace mohs
