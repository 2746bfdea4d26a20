#pragma once

#include "roblox/types/data_types.h"
#include "roblox/value.h"

#include <lualib.h>

#include <cassert>
#include <cstring>

// Moving the data types of a fixed size between their structs, `Datum` and a Luau stack.
namespace mohs
{

/// Its bytes are its whole value, so it must have no padding.
template<class T>
concept FixedSize = std::is_trivially_copyable_v<T> && isPlainBytes(T::kType);

template<FixedSize T>
Datum toDatum(const T& value)
{
    return {T::kType, std::string(reinterpret_cast<const char*>(&value), sizeof value)};
}

template<FixedSize T>
T fromDatum(const Datum& datum)
{
    assert(datum.type == T::kType && datum.bytes.size() == sizeof(T));
    T value;
    std::memcpy(&value, datum.bytes.data(), sizeof value);
    return value;
}

template<FixedSize T>
void push(lua_State* L, const T& value)
{
    std::memcpy(lua_newuserdatataggedwithmetatable(L, sizeof value, tagOf(T::kType)), &value, sizeof value);
}

inline void push(lua_State* L, const Vector3& vector)
{
    lua_pushvector(L, vector.x, vector.y, vector.z);
}

/// The value inside the userdata at `index`. Null for anything else.
template<FixedSize T>
T* userdataAt(lua_State* L, int index)
{
    return static_cast<T*>(lua_touserdatatagged(L, index, tagOf(T::kType)));
}

/// Raises Roblox's error for an argument of another type. `T` may also be `Vector3`.
template<class T>
T check(lua_State* L, int index)
{
    const T* value = userdataAt<T>(L, index);
    if (!value)
        luaL_typeerror(L, index, typeNameOf(T::kType));
    return *value;
}

template<>
inline Vector3 check<Vector3>(lua_State* L, int index)
{
    const float* parts = lua_tovector(L, index);
    if (!parts)
        luaL_typeerror(L, index, "Vector3");
    return {parts[0], parts[1], parts[2]};
}

/// The bytes of the userdata at `index`, for the types whose size varies. Raises for any other type.
std::string_view checkBytes(lua_State* L, int index, Type type);

} // namespace mohs
