#pragma once

#include "roblox/value.h"

#include <vector>

// How a class is given code. Its members, their types and their defaults come from `reflection.h`.
namespace mohs
{

class Signal;

/// Where a script can use something.
enum class Reach : uint8_t
{
    /// On a simulated server or client.
    Simulated,
    /// Also in a spec that has loaded `@mohs/sim`.
    BesideSimulator,
    /// Also in the read-only tree of `globals = "roblox"`.
    Everywhere,
};

struct MethodCode
{
    std::string_view name;
    lua_CFunction call;
    Reach reach = Reach::Simulated;
    /// For one that goes on after it has yielded.
    lua_Continuation resume = nullptr;
};

/// Either function may be null, which leaves that half to the stored value.
struct PropertyCode
{
    std::string_view name;
    Value (*get)(lua_State* L, Instance& instance) = nullptr;
    /// The value has the property's type.
    void (*set)(lua_State* L, Instance& instance, const Value& value) = nullptr;
    Reach reach = Reach::Simulated;
};

/// A property that only shows another in a second form, as `Position` does `CFrame`.
struct View
{
    std::string_view name;
    std::string_view of;
    Value (*read)(const Value& whole);
    /// Returns the new whole. Null when the property has a `set` of its own.
    Value (*write)(const Value& whole, const Value& part) = nullptr;
};

/// Any event can be connected to without code. This is for one that must know of that.
struct EventCode
{
    std::string_view name;
    /// Called with the new signal, when a script first asks for it. It may raise.
    void (*prepare)(lua_State* L, Instance& instance, Signal& signal);
    Reach reach = Reach::Simulated;
};

/// A number that is set outside it is brought to its nearer end.
struct Range
{
    std::string_view name;
    double least;
    double most;
};

/// What a class adds to its base's. A class may have several.
struct Behaviour
{
    std::string_view className;
    std::vector<MethodCode> methods;
    std::vector<PropertyCode> properties;
    std::vector<View> views;
    std::vector<EventCode> events;
    /// For properties that the reflection tables give no default.
    std::vector<std::pair<std::string_view, Value>> firstValues;
    std::vector<Range> ranges;
    /// The classes of the children that the engine gives a service, if the project does not.
    std::vector<std::string_view> firstChildren;
    /// The name of a new one, where that is not its class's.
    std::string_view firstName;
    /// Where `Instance.new` makes it. Its own members reach as far.
    Reach madeIn = Reach::Simulated;
    /// It has come under another service, or into or out of the game. No script may run in this.
    void (*onServiceChanged)(Instance& instance, const Instance* oldService) = nullptr;
    /// Makes it forget what the engine may have changed by now, as before it is cloned.
    void (*settle)(Instance& instance) = nullptr;
};

using Behaviours = std::vector<Behaviour>;

} // namespace mohs
