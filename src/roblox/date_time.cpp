#include "roblox/globals.h"

#include "roblox/date_format.h"
#include "roblox/needs_engine.h"
#include "roblox/type.h"
#include "roblox/userdata.h"
#include "vm/runtime.h"

#include <chrono>
#include <cmath>

// Local time is UTC, as on Roblox's servers.
namespace mohs
{

namespace
{

using namespace std::chrono;
using Moment = sys_time<milliseconds>;

constexpr int kTag = tagOf(Type::DateTime);

/// The years 1400 to 9999.
constexpr double kEarliestMs = -17987443200000;
constexpr double kLatestMs = 253402300799999;

int64_t self(lua_State* L, int index = 1)
{
    return *static_cast<int64_t*>(luaL_checkudatatagged(L, index, kTag));
}

int push(lua_State* L, double unixMs)
{
    if (!(unixMs >= kEarliestMs && unixMs <= kLatestMs))
        raise(L, "a DateTime must lie in the years 1400 to 9999");
    *static_cast<int64_t*>(lua_newuserdatataggedwithmetatable(L, sizeof(int64_t), kTag)) =
        static_cast<int64_t>(std::floor(unixMs));
    return 1;
}

/// Year, month, day, hour, minute, second and millisecond.
using Parts = std::array<int, 7>;
constexpr std::array<const char*, 7> kPartNames = {"Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond"};

/// Nothing for a day that the calendar lacks. Units of time may be of any size, and carry into the next.
template<typename Number>
std::optional<double> unixMsOf(const std::array<Number, 7>& parts)
{
    auto isWithin = [](double part, double least, double most) { return part >= least && part <= most; };
    if (!isWithin(parts[0], 1400, 9999) || !isWithin(parts[1], 1, 12) || !isWithin(parts[2], 1, 31))
        return std::nullopt;
    year_month_day date = year(static_cast<int>(parts[0])) / static_cast<int>(parts[1]) / static_cast<int>(parts[2]);
    if (!date.ok())
        return std::nullopt;
    auto day = static_cast<double>(sys_days(date).time_since_epoch().count());
    return (((((((day * 24) + parts[3]) * 60) + parts[4]) * 60) + parts[5]) * 1000) + parts[6];
}

Parts partsOf(int64_t unixMs)
{
    Moment moment{milliseconds(unixMs)};
    year_month_day date(floor<days>(moment));
    auto ms = static_cast<int>((moment - floor<days>(moment)).count());
    return {
        static_cast<int>(date.year()),
        static_cast<int>(static_cast<unsigned>(date.month())),
        static_cast<int>(static_cast<unsigned>(date.day())),
        ms / 3600000,
        ms / 60000 % 60,
        ms / 1000 % 60,
        ms % 1000,
    };
}

int now(lua_State* L)
{
    const Realm& realm = Realm::of(L);
    const FakeTimers* fake = realm.runtime.fakeTimersOf(realm);
    double seconds = realm.time(L, TimeKind::Unix);
    if (fake && fake->hasJestDates(L))
        seconds = std::floor(seconds);
    return push(L, (seconds * 1000) + 1e-3);
}

int fromParts(lua_State* L)
{
    std::array<double, 7> parts = {1970, 1, 1, 0, 0, 0, 0};
    for (size_t i = 0; i < parts.size(); ++i)
        parts[i] = std::floor(luaL_optnumber(L, static_cast<int>(i) + 1, parts[i]));
    std::optional<double> unixMs = unixMsOf(parts);
    if (!unixMs)
        raise(
            L, format("year {}, month {}, day {} is no date in the years 1400 to 9999", parts[0], parts[1], parts[2])
        );
    return push(L, *unixMs);
}

int toParts(lua_State* L)
{
    Parts parts = partsOf(self(L));
    lua_createtable(L, 0, 7);
    for (size_t i = 0; i < parts.size(); ++i)
    {
        lua_pushinteger(L, parts[i]);
        lua_setfield(L, -2, kPartNames[i]);
    }
    return 1;
}

int toIsoDate(lua_State* L)
{
    Parts parts = partsOf(self(L));
    pushText(
        L, format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", parts[0], parts[1], parts[2], parts[3], parts[4], parts[5])
    );
    return 1;
}

/// The usual form is read here. ISO 8601 has many more, and which of them Roblox takes is not documented.
int fromIsoDate(lua_State* L)
{
    constexpr std::string_view kShape = "dddd-dd-ddTdd:dd:ddZ";
    std::string_view text = checkText(L, 1);
    auto fits = [](char wanted, char letter)
    { return wanted == 'd' ? letter >= '0' && letter <= '9' : letter == wanted; };
    if (text.empty() || !fits('d', text[0]))
        return giveNil(L);
    if (!std::ranges::equal(kShape, text, fits))
        needEngine(L, "DateTime.fromIsoDate, for any form but 2020-01-02T10:30:45Z");

    Parts parts{};
    for (size_t i = 0; i < 6; ++i)
        parts[i] = static_cast<int>(parseInteger(i == 0 ? text.substr(0, 4) : text.substr(2 + (i * 3), 2)).value_or(0));
    std::optional<double> unixMs = unixMsOf(parts);
    if (unixMs && partsOf(static_cast<int64_t>(*unixMs)) == parts)
        return push(L, *unixMs);
    lua_pushnil(L);
    return 1;
}

int formatTime(lua_State* L)
{
    int64_t unixMs = self(L);
    std::string_view pattern = checkText(L, 2);
    std::string_view locale = checkText(L, 3);
    std::string api = format("DateTime:{}", nameOfRunning(L));
    if (locale != "en-us")
        needEngine(L, format("{}, for any locale but \"en-us\"", api));
    Result<std::string> text = formatDate(unixMs, pattern);
    if (!text)
        needEngine(L, format("{}, for \"{}\" in a format", api, text.error().message));
    if (!Realm::ofThread(L).isSimulated())
        needEngine(L, api, true);
    return give(L, *text);
}

int index(lua_State* L)
{
    std::string_view name = checkText(L, 2);
    auto unixMs = static_cast<double>(self(L));
    if (name == "UnixTimestamp" || name == "UnixTimestampMillis")
        lua_pushnumber(L, name == "UnixTimestamp" ? std::floor(unixMs / 1000) : unixMs);
    else if (name == "ToUniversalTime" || name == "ToLocalTime")
        lua_pushcfunction(L, toParts, "ToUniversalTime");
    else if (name == "ToIsoDate")
        lua_pushcfunction(L, toIsoDate, "ToIsoDate");
    else if (name == "FormatUniversalTime")
        lua_pushcfunction(L, formatTime, "FormatUniversalTime");
    else if (name == "FormatLocalTime")
        lua_pushcfunction(L, formatTime, "FormatLocalTime");
    else
        raiseNoMember(L, name, "DateTime");
    return 1;
}

} // namespace

void openDateTime(lua_State* L)
{
    pushNewMetatable(L, "DateTime", [](lua_State* L) { return give(L, std::to_string(self(L))); });
    setFunctions(L, {{"__index", index}, {"__eq", [](lua_State* L) { return give(L, self(L) == self(L, 2)); }}});
    lua_setreadonly(L, -1, true);
    lua_setuserdatametatable(L, kTag);

    lua_newtable(L);
    setFunctions(
        L,
        {{"now", now},
         {"fromUnixTimestamp", [](lua_State* L) { return push(L, std::floor(luaL_checknumber(L, 1)) * 1000); }},
         {"fromUnixTimestampMillis", [](lua_State* L) { return push(L, luaL_checknumber(L, 1)); }},
         {"fromUniversalTime", fromParts},
         {"fromLocalTime", fromParts},
         {"fromIsoDate", fromIsoDate}}
    );
    lua_setglobal(L, "DateTime");
}

} // namespace mohs
