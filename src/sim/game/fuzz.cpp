#include "sim/game/fuzz.h"

#include "roblox/classes/values.h"
#include "roblox/transfer_copy.h"
#include "sim/game/game.h"
#include "sim/services/remotes.h"

#include <limits>

// Each call, argument and burst is a choice of its own, so the shrinker leaves only those that the failure needs.
namespace mohs
{

namespace
{

constexpr int kCallsToEachRemote = 24;
constexpr int kLeastArguments = 3;
constexpr int64_t kBurstSize = 50;
constexpr size_t kLongTextSize = 100000;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Pushes an odd value, and returns it as a script would write it.
using Oddity = std::string (*)(lua_State* L, Client& client);

std::string pushNumber(lua_State* L, double number, std::string_view text)
{
    lua_pushnumber(L, number);
    return std::string(text);
}

std::string pushString(lua_State* L, std::string_view bytes, std::string_view text)
{
    pushText(L, bytes);
    return std::string(text);
}

std::string pushAny(lua_State* L, const Value& value, std::string_view text)
{
    pushValue(L, value);
    return instanceIn(value) ? instanceIn(value)->fullName() : std::string(text);
}

std::string pushTable(lua_State* L, const Json& json, std::string_view text)
{
    pushJson(L, json);
    return std::string(text);
}

/// Their own, on a server that they have to themselves.
Instance& anotherPlayer(Client& client)
{
    const std::vector<Instance*>& players = client.server.players;
    auto other = std::ranges::find_if(players, [&client](const Instance* each) { return each != &client.player; });
    return other == players.end() ? client.player : **other;
}

std::string pushOthersTool(lua_State* L, Client& client)
{
    Instance* backpack = childOfClass(anotherPlayer(client), "Backpack");
    Instance* tool = backpack ? childOfClass(*backpack, "Instance") : nullptr;
    return pushAny(L, valueOf(tool ? tool : backpack), "nil");
}

std::string pushPartOfMap(lua_State* L, Client& client)
{
    std::vector<Instance*> all = client.server.tree.service("Workspace").subtree();
    auto part =
        std::ranges::find_if(all, [](Instance* each) { return each->isA("BasePart") && !each->isA("Terrain"); });
    return pushAny(L, part == all.end() ? all[0] : *part, "");
}

constexpr float kNanFloat = std::numeric_limits<float>::quiet_NaN();

/// Replays keep places in this list, so new ones go at its end. The first `kOddNumbers` are numbers.
constexpr size_t kOddNumbers = 11;
constexpr std::array<Oddity, 31> kOddities = {
    [](lua_State* L, Client&) { return pushNumber(L, kNan, "0/0"); },
    [](lua_State* L, Client&) { return pushNumber(L, -1, "-1"); },
    [](lua_State* L, Client&) { return pushNumber(L, kInfinity, "math.huge"); },
    [](lua_State* L, Client&) { return pushNumber(L, -kInfinity, "-math.huge"); },
    [](lua_State* L, Client&) { return pushNumber(L, 0, "0"); },
    [](lua_State* L, Client&) { return pushNumber(L, 1, "1"); },
    [](lua_State* L, Client&) { return pushNumber(L, 0.5, "0.5"); },
    [](lua_State* L, Client&) { return pushNumber(L, -1e6, "-1e6"); },
    [](lua_State* L, Client&) { return pushNumber(L, 0x1p31, "2^31"); },
    [](lua_State* L, Client&) { return pushNumber(L, 0x1p63, "2^63"); },
    [](lua_State* L, Client&) { return pushNumber(L, 1e308, "1e308"); },
    [](lua_State* L, Client&) { return pushAny(L, {}, "nil"); },
    [](lua_State* L, Client&) { return pushAny(L, true, "true"); },
    [](lua_State* L, Client&) { return pushAny(L, false, "false"); },
    [](lua_State* L, Client&) { return pushString(L, "", R"("")"); },
    [](lua_State* L, Client&) { return pushString(L, "-1", R"("-1")"); },
    [](lua_State* L, Client&) { return pushString(L, "nan", R"("nan")"); },
    [](lua_State* L, Client&) { return pushString(L, "\xff\xfe", R"("\255\254")"); },
    [](lua_State* L, Client&) { return pushString(L, "%s%", R"("%s%")"); },
    [](lua_State* L, Client&)
    { return pushString(L, std::string(kLongTextSize, 'a'), format(R"(string.rep("a", {}))", kLongTextSize)); },
    [](lua_State* L, Client&) { return pushTable(L, Json::Object{}, "{}"); },
    [](lua_State* L, Client&) { return pushTable(L, Json::Array{kNan, -1.0}, "{ 0/0, -1 }"); },
    [](lua_State* L, Client&)
    { return pushTable(L, Json::Object{{"Name", std::string("\xff")}}, R"({ Name = "\255" })"); },
    [](lua_State* L, Client&) { return pushAny(L, Vector3{kNanFloat, kNanFloat, kNanFloat}, "Vector3.one * (0/0)"); },
    [](lua_State* L, Client&) { return pushAny(L, Vector3{1e9F, 1e9F, 1e9F}, "Vector3.one * 1e9"); },
    [](lua_State* L, Client&) { return pushAny(L, toDatum(CFrame{{kNanFloat, 0, 0}}), "CFrame.new(0/0, 0, 0)"); },
    [](lua_State* L, Client& client) { return pushAny(L, &client.player, ""); },
    [](lua_State* L, Client& client) { return pushAny(L, &anotherPlayer(client), ""); },
    [](lua_State* L, Client& client) { return pushAny(L, anotherPlayer(client).get(L, "Character"), "nil"); },
    pushOthersTool,
    pushPartOfMap,
};

std::string describeSample(lua_State* L, int index)
{
    if (lua_istable(L, index))
        return "{...}";
    std::string text = luaL_tolstring(L, index, nullptr);
    lua_pop(L, 1);
    return lua_type(L, index) == LUA_TSTRING ? format("\"{}\"", text) : text;
}

/// Pushes a copy of each argument of one of the game's own calls, or nothing.
void pushSample(lua_State* L, Choices& choices, const ChoicePoint& point, Instance& remote)
{
    const std::vector<KeptValues>& calls = remote.state.get<SampleCalls>().calls;
    auto draw = [&calls](RandomStream& random) { return random.below(4) == 0 ? 0 : 1 + random.below(calls.size()); };
    int64_t chosen = calls.empty() ? 0 : choices.decide(point, "sample", std::ssize(calls), draw);
    if (chosen == 0)
        return;
    int first = lua_gettop(L) + 1;
    calls[static_cast<size_t>(chosen - 1)].push(L);
    for (int index = first; index <= lua_gettop(L); ++index)
    {
        pushTransferCopy(L, index);
        lua_replace(L, index);
    }
}

/// Puts the value on top in the place of one field of the table at `index`, and returns the table's text.
std::optional<std::string> replaceField(lua_State* L, int index, int64_t which, std::string_view text)
{
    std::vector<std::pair<std::string, int>> fields;
    for (int at = 0, next = 0; (next = lua_rawiter(L, index, at)) >= 0; at = next, lua_pop(L, 2))
        fields.emplace_back(describeSample(L, lua_gettop(L) - 1), at);
    if (fields.empty())
        return std::nullopt;
    std::ranges::sort(fields);
    const auto& [key, at] = fields[static_cast<size_t>(which) % fields.size()];
    lua_rawiter(L, index, at);
    lua_pop(L, 1);
    lua_insert(L, -2);
    lua_rawset(L, index);
    return format("{{ ..., [{}] = {} }}", key, text);
}

/// Pushes the arguments of one call, and returns their text.
std::string pushArguments(lua_State* L, Client& client, const ChoicePoint& point, Instance& remote)
{
    constexpr int64_t kMostFields = 16;
    Choices& choices = client.universe.choices;
    int base = lua_gettop(L);
    pushSample(L, choices, point, remote);
    int sampled = lua_gettop(L) - base;
    int count = sampled > 0 ? sampled : kLeastArguments;
    lua_rawcheckstack(L, count + LUA_MINSTACK);
    lua_settop(L, base + count);

    Strings texts;
    for (int position = 1; position <= count; ++position)
    {
        int index = base + position;
        auto draw = [&](RandomStream& random) -> uint64_t
        {
            // Most of a real call stays, so that it gets past the handler's first checks.
            if (random.below(static_cast<uint64_t>(sampled > 0 ? sampled + 1 : position)) != 0)
                return 0;
            return 1 + random.below(random.below(2) == 0 ? kOddNumbers : kOddities.size());
        };
        int64_t chosen = choices.decide(point, format("argument {}", position), std::ssize(kOddities), draw);
        if (chosen == 0)
        {
            texts.push_back(describeSample(L, index));
            continue;
        }
        std::string text = kOddities[static_cast<size_t>(chosen - 1)](L, client);
        auto drawField = [](RandomStream& random) { return random.below(kMostFields + 1); };
        int64_t field =
            lua_istable(L, index) ? choices.decide(point, format("field {}", position), kMostFields, drawField) : 0;
        std::optional<std::string> ofTable = field > 0 ? replaceField(L, index, field, text) : std::nullopt;
        if (!ofTable)
            lua_replace(L, index);
        texts.push_back(ofTable.value_or(text));
    }
    for (; !texts.empty() && lua_isnil(L, -1); lua_pop(L, 1))
        texts.pop_back();
    return join(texts, ", ");
}

void sendCall(lua_State* L, Client& client, const ChoicePoint& point, Instance& remote)
{
    Universe& universe = client.universe;
    auto drawBurst = [](RandomStream& random) { return random.below(8) == 0; };
    int64_t times = universe.choices.decide(point, "burst", 1, drawBurst) ? kBurstSize : 1;
    int first = lua_gettop(L) + 1;
    std::string arguments = pushArguments(L, client, point, remote);
    std::string_view method = remote.isA("RemoteFunction") ? "InvokeServer" : "FireServer";
    if (Moment* moment = universe.note(client, format("{}:{}({})", remote.name(), method, arguments)))
    {
        moment->fault = "fuzz";
        moment->detail = times > 1 ? format("{} times at once", times) : "";
    }

    int last = lua_gettop(L);
    lua_rawcheckstack(L, last - first + LUA_MINSTACK);
    for (int64_t sent = 0; sent < times && !client.isDead; ++sent)
    {
        for (int index = first; index <= last; ++index)
            pushTransferCopy(L, index);
        receiveForged(L, remote, client, last + 1);
    }
    lua_settop(L, first - 1);
    client.runtime.scheduler.runDeferred(L);
    universe.checkInvariants(L);
}

struct FuzzWindow
{
    Ticks end = 0;
};

/// At each frame for a while, since a handler may break one only after it has waited.
void watchInvariants(Universe& universe, Ticks duration)
{
    for (Ticks delay = 0; delay < duration; delay += universe.schedule.frameStep())
        universe.schedule.after(delay, nullptr, [&universe](lua_State* L) { universe.checkInvariants(L); });
}

bool isRemote(const Instance* instance)
{
    return instance->isA("BaseRemoteEvent") || instance->isA("RemoteFunction");
}

} // namespace

bool isFuzzing(const Universe& universe)
{
    const auto* window = universe.state.find<FuzzWindow>();
    return window && universe.schedule.now() < window->end;
}

void fuzz(lua_State* L, Client& client, Instance* remote)
{
    std::vector<Instance*> remotes = remote ? std::vector{remote} : client.server.tree.game().subtree();
    std::erase_if(remotes, [&client](const Instance* each) { return !isRemote(each) || !client.tree.sees(*each); });
    if (remotes.empty() || client.isDead)
        raise(L, client.isDead ? Client::kPlayerHasLeft : "cannot fuzz: the client can see no such remote");

    Universe& universe = client.universe;
    universe.use();
    universe.state.get<FuzzWindow>().end = universe.schedule.now() + kFuzzDuration;
    watchInvariants(universe, universe.settings.latency + (3 * kSecond));
    for (Instance* each : remotes)
    {
        for (int call = 0; call < kCallsToEachRemote; ++call)
        {
            ChoicePoint point = universe.choices.next(format("{} fuzz {}", client.name, each->fullName()));
            if (!universe.choices.decide(point, "call", 1, [](RandomStream& random) { return random.below(2); }))
                continue;
            auto send = [&client, point, held = each->world.hold(*each)](lua_State* running)
            { sendCall(running, client, point, *held); };
            // A call keeps its moment when the others are taken away.
            client.schedule.after(universe.settings.latency + (call * kSecond / kCallsToEachRemote), &client, send);
        }
    }
}

} // namespace mohs
