#include "roblox/types/binding.h"
#include "roblox/types/cframe.h"
#include "roblox/types/families.h"

namespace mohs::binding
{

namespace
{

struct Tangent
{
    float slope = 0;
    /// Scripts see nil until it is. As wide as a float, so that there is no padding.
    uint32_t isSet = 0;

    bool operator==(const Tangent& other) const = default;
};

/// Stands for the value of a ValueCurveKey, which is the first item of the key's contents.
struct AnyValue
{
    bool operator==(const AnyValue& /*other*/) const = default;
};

template<Type Kind, class Held>
struct Key
{
    static constexpr Type kType = Kind;
    static constexpr bool kHoldsAnyValue = std::is_same_v<Held, AnyValue>;

    float time = 0;
    /// A value of `Enum.KeyInterpolationMode`.
    int32_t interpolation = 0;
    Tangent left;
    Tangent right;
    Held value = {};

    bool operator==(const Key& other) const = default;
};

template<class K>
K& checkKey(lua_State* L, int index = 1)
{
    return *static_cast<K*>(luaL_checkudatatagged(L, index, tagOf(K::kType)));
}

template<class K>
void pushHeld(lua_State* L, int index)
{
    if constexpr (K::kHoldsAnyValue)
    {
        pushContents(L, index, K::kType);
        lua_rawgeti(L, -1, 1);
        lua_remove(L, -2);
    }
    else
        result(L, checkKey<K>(L, index).value);
}

/// Gives the key at `keyIndex` the value at `index`.
template<class K>
void hold(lua_State* L, int keyIndex, int index)
{
    if constexpr (K::kHoldsAnyValue)
    {
        pushContents(L, keyIndex, K::kType);
        lua_pushvalue(L, index);
        lua_rawseti(L, -2, 1);
        lua_pop(L, 1);
    }
    else
        checkKey<K>(L, keyIndex).value = argument<decltype(K::value)>(L, index);
}

template<class K>
int create(lua_State* L)
{
    K key{argument<float>(L, 1), optionalEnumItem(L, 3, "KeyInterpolationMode", "Cubic").value};
    luaL_checkany(L, 2);
    new (lua_newuserdatataggedwithmetatable(L, sizeof key, tagOf(K::kType))) K(key);
    if constexpr (K::kHoldsAnyValue)
    {
        lua_createtable(L, 1, 0);
        setContents(L);
    }
    hold<K>(L, lua_gettop(L), 2);
    return 1;
}

template<class K>
int getTime(lua_State* L)
{
    return result(L, checkKey<K>(L).time);
}

template<class K>
int setTime(lua_State* L)
{
    checkKey<K>(L).time = argument<float>(L, 3);
    return 0;
}

template<class K>
int getValue(lua_State* L)
{
    pushHeld<K>(L, 1);
    return 1;
}

template<class K>
int setValue(lua_State* L)
{
    hold<K>(L, 1, 3);
    return 0;
}

template<class K>
int getInterpolation(lua_State* L)
{
    return result(L, findEnum("KeyInterpolationMode")->find(checkKey<K>(L).interpolation));
}

template<class K>
int setInterpolation(lua_State* L)
{
    checkKey<K>(L).interpolation = checkEnumItem(L, 3, "KeyInterpolationMode").value;
    return 0;
}

template<class K, Tangent K::* Side>
int getTangent(lua_State* L)
{
    Tangent tangent = checkKey<K>(L).*Side;
    return tangent.isSet ? result(L, tangent.slope) : giveNil(L);
}

template<class K, Tangent K::* Side>
int setTangent(lua_State* L)
{
    K& key = checkKey<K>(L);
    Tangent tangent = lua_isnil(L, 3) ? Tangent() : Tangent{argument<float>(L, 3), 1};
    if (Side == &K::right && tangent.isSet && key.interpolation != enumItem("KeyInterpolationMode", "Cubic").value)
        raise(L, "RightTangent can be set only on a key whose interpolation is cubic");
    key.*Side = tangent;
    return 0;
}

template<class K>
int equalKeys(lua_State* L)
{
    pushHeld<K>(L, 1);
    pushHeld<K>(L, 2);
    return result(L, checkKey<K>(L, 1) == checkKey<K>(L, 2) && lua_equal(L, -1, -2));
}

template<class K>
constexpr DataType kKey = {
    .type = K::kType,
    .constructors = {{"new", create<K>}},
    .fields =
        {
            {"Time", getTime<K>, setTime<K>},
            {"Value", getValue<K>, setValue<K>},
            {"Interpolation", getInterpolation<K>, setInterpolation<K>},
            {"LeftTangent", getTangent<K, &K::left>, setTangent<K, &K::left>},
            {"RightTangent", getTangent<K, &K::right>, setTangent<K, &K::right>},
        },
    .metamethods = {{"__eq", equalKeys<K>}},
};

} // namespace

void openCurveKeys(lua_State* L)
{
    open(L, kKey<Key<Type::FloatCurveKey, float>>);
    open(L, kKey<Key<Type::RotationCurveKey, CFrame>>);
    open(L, kKey<Key<Type::ValueCurveKey, AnyValue>>);
}

} // namespace mohs::binding
