#include "roblox/globals.h"

#include "roblox/needs_engine.h"
#include "roblox/type.h"
#include "roblox/userdata.h"
#include "vm/luau_internals.h"
#include "vm/random_stream.h"
#include "vm/realm.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mohs
{

namespace
{

RandomStream& self(lua_State* L)
{
    return *static_cast<RandomStream*>(luaL_checkudatatagged(L, 1, RandomTag));
}

void push(lua_State* L, RandomStream stream)
{
    *static_cast<RandomStream*>(lua_newuserdatataggedwithmetatable(L, sizeof(RandomStream), RandomTag)) = stream;
}

/// Roblox takes a seed that is out of range for 0.
int64_t checkSeed(lua_State* L, int index)
{
    constexpr double kLargestExact = 9007199254740991;
    double number = luaL_checknumber(L, index);
    return std::abs(number) <= kLargestExact ? static_cast<int64_t>(number) : 0;
}

int64_t checkBound(lua_State* L, int index)
{
    double number = luaL_checknumber(L, index);
    if (!(std::abs(number) < 0x1p63))
        needEngine(L, "Random:NextInteger, with a bound that is no 64-bit integer");
    return static_cast<int64_t>(number);
}

int make(lua_State* L)
{
    // Without a seed it draws one from math.random's stream, so that seeding the VM seeds everything.
    RandomStream entropy{internals::randomState(L)};
    uint64_t seed = lua_isnoneornil(L, 1) ? entropy.next64() : static_cast<uint64_t>(checkSeed(L, 1));
    internals::randomState(L) = entropy.state;
    pushRandom(L, seed);
    return 1;
}

int nextInteger(lua_State* L)
{
    auto [low, high] = std::minmax({checkBound(L, 2), checkBound(L, 3)});
    // Unsigned, since the distance between the bounds may not fit a signed number.
    uint64_t offset = self(L).below(static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1);
    lua_pushnumber(L, static_cast<double>(static_cast<int64_t>(static_cast<uint64_t>(low) + offset)));
    return 1;
}

int nextNumber(lua_State* L)
{
    bool hasRange = !lua_isnoneornil(L, 2) || !lua_isnoneornil(L, 3);
    double low = hasRange ? luaL_checknumber(L, 2) : 0;
    double high = hasRange ? luaL_checknumber(L, 3) : 1;
    lua_pushnumber(L, low + ((high - low) * self(L).unit()));
    return 1;
}

int shuffle(lua_State* L)
{
    RandomStream& stream = self(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    int length = lua_objlen(L, 2);
    for (int index = 1; index <= length; ++index)
    {
        if (lua_rawgeti(L, 2, index) == LUA_TNIL)
            raise(L, format("Shuffle takes an array without holes, and item {} is nil", index));
        lua_pop(L, 1);
    }

    for (int last = length; last > 1; --last)
    {
        int other = static_cast<int>(stream.below(static_cast<uint64_t>(last))) + 1;
        lua_rawgeti(L, 2, last);
        lua_rawgeti(L, 2, other);
        lua_rawseti(L, 2, last);
        lua_rawseti(L, 2, other);
    }
    return 0;
}

int nextUnitVector(lua_State* L)
{
    RandomStream& stream = self(L);
    if (!Realm::ofThread(L).isSimulated())
        needEngine(L, "Random:NextUnitVector", true);
    // On a sphere, every height is as likely as any other.
    double z = (2 * stream.unit()) - 1;
    double turn = 2 * std::numbers::pi * stream.unit();
    double radius = std::sqrt(1 - (z * z));
    lua_pushvector(
        L,
        static_cast<float>(radius * std::cos(turn)),
        static_cast<float>(radius * std::sin(turn)),
        static_cast<float>(z)
    );
    return 1;
}

int clone(lua_State* L)
{
    push(L, self(L));
    return 1;
}

} // namespace

void pushRandom(lua_State* L, uint64_t seed)
{
    push(L, RandomStream::seeded(seed));
}

void openRandom(lua_State* L)
{
    pushNewMetatable(L, "Random", [](lua_State* L) { return give(L, std::string_view("Random")); });
    lua_newtable(L);
    setFunctions(
        L,
        {{"NextInteger", nextInteger},
         {"NextNumber", nextNumber},
         {"Shuffle", shuffle},
         {"Clone", clone},
         {"NextUnitVector", nextUnitVector}}
    );
    lua_setfield(L, -2, "__index");
    lua_setreadonly(L, -1, true);
    lua_setuserdatametatable(L, RandomTag);

    lua_newtable(L);
    setFunctions(L, {{"new", make}});
    lua_setglobal(L, "Random");
}

} // namespace mohs
