#include "sim/library.h"

#include "sim/enums.h"
#include "sim/record.h"
#include "sim/services/data_budgets.h"
#include "sim/services/services.h"
#include "sim/table_reader.h"
#include "vm/roblox/roblox.h"

#include <cmath>

namespace mohs
{

namespace
{

const Class& serverClass();
const Class& clientClass();

Host& host(lua_State* L)
{
    return Record::selfOf<Host>(L, Record::classAt(L, 1) == &clientClass() ? clientClass() : serverClass());
}

Server& server(lua_State* L)
{
    return *Record::selfOf<Host>(L, serverClass()).asServer();
}

/// A user id, or a player.
int64_t userIdAt(lua_State* L, int index)
{
    if (const Object* player = Object::at(L, index); player && player->className == "Player")
        return userIdOf(*player);
    double userId = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : 0.5;
    if (userId != std::floor(userId) || std::abs(userId) > 0x1p53)
        luaL_typeerror(L, index, "a whole number as the user id");
    return static_cast<int64_t>(userId);
}

/// Calls the host's own function of this name with the method's arguments, and may yield.
int callGlobal(lua_State* L, const char* name)
{
    host(L).pushGlobal(L, name);
    lua_replace(L, 1);
    return lua_callyieldable(L, lua_gettop(L) - 1, 1);
}

int spawn(lua_State* L)
{
    Host& self = host(L);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    self.start(L, lua_gettop(L) - 2);
    return 1;
}

/// The RemoteEvent of this name in ReplicatedStorage, which is made if there is none.
int remote(lua_State* L)
{
    Host& self = host(L);
    Object& storage = serverOf(self).service("ReplicatedStorage");
    storage.loadChildren();
    if (!storage.find(checkText(L, 2)))
        storage.host.make("RemoteEvent", checkText(L, 2)).setParent(L, &storage);
    const Instance* found = storage.find(checkText(L, 2));
    pushInstance(L, self.asServer() || !found ? found : self.copyOf(*found));
    return 1;
}

/// What servers and clients both have.
Record beginHostRecord(lua_State* L, Host& self, const Class& type)
{
    Record record(L, type, &self);
    for (const char* global : {"task", "os", "game", "Instance", "Enum"})
    {
        self.pushGlobal(L, global);
        record.take(global);
    }
    lua_pushcclosurek(
        L,
        [](lua_State* running) { return callGlobal(running, "require"); },
        "require",
        0,
        [](lua_State* /*L*/, int /*status*/) { return 1; }
    );
    record.take("require");
    pushRandom(L, self.entropy.next64());
    record.take("random");
    pushClock(L, self.universe);
    const ServerSettings& settings = serverOf(self).settings;
    return record.take("clock").set("JobId", settings.jobId).set("PlaceId", settings.placeId).set("__text", self.name);
}

Object& presentPlayer(lua_State* L, const Server& self)
{
    Object* player = self.findPlayer(userIdAt(L, 2));
    if (!player)
        raise(L, format("user {} is not on the server {}; call server:join first", userIdAt(L, 2), self.name));
    return *player;
}

int client(lua_State* L)
{
    Client& found = server(L).clientOf(L, presentPlayer(L, server(L)));
    found.universe.simulator.pushOnce(
        L, &found, [&] { beginHostRecord(L, found, clientClass()).set("userId", found.player.properties["UserId"]); }
    );
    return 1;
}

int join(lua_State* L)
{
    Server& self = server(L);
    int64_t userId = userIdAt(L, 2);
    self.universe.touch();
    pushInstance(
        L, self.join(L, userId, lua_isnoneornil(L, 3) ? format("Player{}", userId) : std::string(checkText(L, 3)))
    );
    return 1;
}

int buy(lua_State* L)
{
    Server& self = server(L);
    purchase(L, self, userIdAt(L, 2), luaL_checknumber(L, 3));
    return 1;
}

int changeBudget(lua_State* L)
{
    Server& self = server(L);
    size_t budget =
        checkOneOf(L, "there is no budget", checkText(L, 2), Strings(kBudgetNames.begin(), kBudgetNames.end()));
    double amount = luaL_checknumber(L, 3);
    double refill = luaL_optnumber(L, 4, 0);
    if (!(amount >= 0 && refill >= 0))
        raise(L, "a budget and its refill must be 0 or more");
    setBudget(self, budget, std::min(amount, 1e12), std::min(refill, 1e12));
    return 0;
}

int crash(lua_State* L)
{
    Server& self = server(L);
    self.crash(L);
    return Realm::ofThread(L) == &self && lua_isyieldable(L) ? lua_yield(L, 0) : 0;
}

int shutDown(lua_State* L)
{
    Server& self = server(L);
    std::string_view reason = lua_isnoneornil(L, 2) ? "DeveloperShutdown" : checkEnumItem(L, 2, "CloseReason");
    auto begin = [&]() -> lua_State*
    {
        if (!self.isDead && !self.isClosing)
            self.universe.note(self, "shutdown", L);
        return self.shutDown(L, reason), nullptr;
    };
    if (!self.universe.isInside(L))
    {
        if (self.universe.drive(L, {.isDone = &self.isDead, .begin = begin}) == Universe::Ending::Failed)
            self.universe.raiseEnding(L, Universe::Ending::Failed, nullptr);
        return 0;
    }
    begin();
    if (self.isDead || !lua_isyieldable(L))
        return 0;
    self.waitForStop(L);
    return lua_yield(L, 0);
}

std::vector<luaL_Reg> hostMethodsWith(std::initializer_list<luaL_Reg> others)
{
    std::vector<luaL_Reg> methods = {
        {"GetService", [](lua_State* L) { return host(L).pushService(L); }},
        {"isAlive", [](lua_State* L) { return lua_pushboolean(L, !host(L).isDead), 1; }},
        {"spawn", spawn},
        {"remote", remote},
    };
    methods.insert(methods.end(), others);
    return methods;
}

const Class& serverClass()
{
    static const Class kClass{
        .name = "Server",
        .methods = hostMethodsWith(
            {{"BindToClose", [](lua_State* L) { return server(L).bindToClose(L), 0; }},
             {"inject", [](lua_State* L) { return luaL_checktype(L, 2, LUA_TTABLE), server(L).faults.add(L, 2), 0; }},
             {"clearFaults", [](lua_State* L) { return server(L).faults.clear(), 0; }},
             {"setBudget", changeBudget},
             {"join", join},
             {"leave", [](lua_State* L) { return server(L).leave(L, userIdAt(L, 2), "Unknown"), 0; }},
             {"client", client},
             {"purchase", buy},
             {"crash", crash},
             {"shutdown", shutDown}}
        ),
        .typeName = "Server",
    };
    return kClass;
}

const Class& clientClass()
{
    static const Class kClass{.name = "Client", .methods = hostMethodsWith({}), .typeName = "Client"};
    return kClass;
}

} // namespace

void pushServer(lua_State* L, Server& self)
{
    auto build = [&]
    { beginHostRecord(L, self, serverClass()).set("jobId", self.name).set("placeId", self.settings.placeId); };
    self.universe.simulator.pushOnce(L, &self, build);
}

} // namespace mohs
