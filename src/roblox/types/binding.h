#pragma once

#include "roblox/enums.h"
#include "roblox/types/datum.h"
#include "roblox/userdata.h"

#include <array>
#include <functional>
#include <tuple>

// How a data type lists its members for Luau.
namespace mohs::binding
{

struct Field
{
    std::string_view name;
    /// Called as `__index` is.
    lua_CFunction get = nullptr;
    /// Called as `__newindex` is. Null when it cannot be assigned to.
    lua_CFunction set = nullptr;
    /// Lets the VM read a number, a vector or a boolean without making a call frame.
    lua_UserdataDirectFieldGet getDirectly = nullptr;
};

struct Function
{
    std::string_view name;
    lua_CFunction call = nullptr;
};

/// A list that a constant can hold, as GCC 12 cannot an `initializer_list`. One that is too long does not compile.
template<class Entry, size_t Capacity>
class List
{
public:
    constexpr List() = default;
    constexpr List(std::initializer_list<Entry> given)
    {
        for (const Entry& entry : given)
            entries.at(count++) = entry;
    }

    [[nodiscard]] const Entry* begin() const { return entries.data(); }
    [[nodiscard]] const Entry* end() const { return entries.data() + count; }
    [[nodiscard]] int size() const { return count; }

    /// The lists are so short that this is as fast as a table, and leaves nothing to build when a VM starts.
    [[nodiscard]] const Entry* find(std::string_view name) const
    {
        for (const Entry& entry : *this)
            if (entry.name.size() == name.size() && entry.name[0] == name[0] && entry.name == name)
                return &entry;
        return nullptr;
    }

private:
    int count = 0;
    std::array<Entry, Capacity> entries = {};
};

using Metamethods = List<Function, 8>;

/// Members are searched in order, so those that scripts use most come first.
struct DataType
{
    Type type;
    /// Those of the global that has the type's name.
    List<Function, 16> constructors;
    /// Sets more fields of that global, which is on top of the stack.
    void (*addConstants)(lua_State* L) = nullptr;
    List<Field, 20> fields;
    List<Function, 32> methods;
    Metamethods metamethods;
};

/// Makes the metatable and the global. `dataType` must be a constant, since the VM keeps its address.
void open(lua_State* L, const DataType& dataType);

// Arguments.

template<class T>
T argument(lua_State* L, int index)
{
    if constexpr (std::is_floating_point_v<T>)
        return static_cast<T>(luaL_checknumber(L, index));
    else
        return check<T>(L, index);
}

template<class T>
T argumentOr(lua_State* L, int index, const T& fallback)
{
    return lua_isnoneornil(L, index) ? fallback : argument<T>(L, index);
}

/// Many constructors take whatever is no number for zero.
inline float floatOrZero(lua_State* L, int index)
{
    return static_cast<float>(lua_tonumber(L, index));
}

inline int32_t toInt32(double number)
{
    return number > INT32_MIN && number < INT32_MAX + 1.0 ? static_cast<int32_t>(number) : INT32_MIN;
}

// Results.

template<class T>
int result(lua_State* L, const T& value)
{
    if constexpr (std::is_same_v<T, bool>)
        lua_pushboolean(L, value);
    else if constexpr (std::is_arithmetic_v<T>)
        lua_pushnumber(L, static_cast<double>(value));
    else if constexpr (std::is_same_v<T, const EnumItem*>)
        pushEnumItem(L, *value);
    else if constexpr (std::is_convertible_v<T, std::string_view>)
        pushText(L, value);
    else if constexpr (std::is_same_v<T, Datum>)
        pushValue(L, value);
    else
        push(L, value);
    return 1;
}

int results(lua_State* L, std::initializer_list<float> numbers);

template<class T>
void setField(lua_State* L, const char* name, const T& value)
{
    result(L, value);
    lua_setfield(L, -2, name);
}

/// With the nine digits that tell any two floats apart, and commas between them.
std::string listed(std::initializer_list<float> numbers);
/// With six digits.
std::string brief(float number);

// C++ functions and members as Luau functions.

template<class Callable>
struct Signature;

template<class Result, class... Parameters>
struct Signature<Result (*)(Parameters...)>
{
    using Arguments = std::tuple<std::decay_t<Parameters>...>;
};

template<class Result, class Self, class... Parameters>
struct Signature<Result (Self::*)(Parameters...) const>
{
    using Arguments = std::tuple<Self, std::decay_t<Parameters>...>;
};

template<class Result, class Self>
struct Signature<Result Self::*>
{
    using Arguments = std::tuple<Self>;
};

/// Checks an argument for each of its parameters, and returns its result.
template<auto Callable>
int bound(lua_State* L)
{
    using Arguments = Signature<decltype(Callable)>::Arguments;
    auto call = [L]<size_t... Index>(std::index_sequence<Index...>)
    {
        // Braces check the arguments from left to right.
        Arguments arguments{argument<std::tuple_element_t<Index, Arguments>>(L, Index + 1)...};
        return result(L, std::invoke(Callable, std::get<Index>(arguments)...));
    };
    return call(std::make_index_sequence<std::tuple_size_v<Arguments>>());
}

template<class Self, auto Getter>
void readDirectly(void* userdata, void* slot)
{
    auto value = std::invoke(Getter, *static_cast<const Self*>(userdata));
    if constexpr (std::is_same_v<decltype(value), bool>)
        lua_userdatadirectfield_setboolean(slot, value);
    else if constexpr (std::is_same_v<decltype(value), Vector3>)
        lua_userdatadirectfield_setvector(slot, value.x, value.y, value.z);
    else
        lua_userdatadirectfield_setnumber(slot, value);
}

/// `Getter` is a data member, or a function of the value alone.
template<auto Getter>
constexpr Field field(std::string_view name, lua_CFunction set = nullptr)
{
    using Self = std::tuple_element_t<0, typename Signature<decltype(Getter)>::Arguments>;
    using Result = std::decay_t<std::invoke_result_t<decltype(Getter), const Self&>>;
    if constexpr (FixedSize<Self> && (std::is_arithmetic_v<Result> || std::is_same_v<Result, Vector3>))
        return {name, bound<Getter>, set, readDirectly<Self, Getter>};
    else
        return {name, bound<Getter>, set};
}

/// An `__eq`. Luau calls it only for two values of the one type.
template<class T>
int equal(lua_State* L)
{
    return give(L, check<T>(L, 1) == check<T>(L, 2));
}

/// The same, for a type whose size varies and that holds no floats.
template<Type Kind>
int equalBytes(lua_State* L)
{
    return give(L, checkBytes(L, 1, Kind) == checkBytes(L, 2, Kind));
}

// A userdata cannot hold Luau values, so one that needs to has a metatable of its own, which holds a table of them.

/// Pops that table, and gives it to the userdata under it.
void setContents(lua_State* L);
void pushContents(lua_State* L, int index, Type type);

} // namespace mohs::binding
