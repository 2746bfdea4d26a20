#include "sim/library.h"

#include "roblox/classes/classes.h"
#include "roblox/enums.h"
#include "roblox/globals.h"
#include "roblox/supplied.h"
#include "sim/game/fuzz.h"
#include "sim/game/playing.h"
#include "sim/record.h"
#include "sim/services/accounts.h"
#include "sim/services/data_budgets.h"
#include "sim/services/services.h"
#include "sim/table_reader.h"

namespace mohs
{

namespace
{

const Record::Type& serverType();
const Record::Type& clientType();

SimulatedRealm& realm(lua_State* L)
{
    return Record::selfOf<SimulatedRealm>(L, Record::selfAt(L, 1, clientType()) ? clientType() : serverType());
}

Server& server(lua_State* L)
{
    return *Record::selfOf<SimulatedRealm>(L, serverType()).asServer();
}

/// Calls the realm's own `require` with the method's arguments, and may yield.
int require(lua_State* L)
{
    realm(L).pushGlobal(L, "require");
    lua_replace(L, 1);
    return lua_callyieldable(L, lua_gettop(L) - 1, 1);
}

int finishRequire(lua_State* L, int /*status*/)
{
    // A module that caught an error leaves more above its value.
    lua_settop(L, 1);
    return 1;
}

int spawn(lua_State* L)
{
    SimulatedRealm& self = realm(L);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    self.start(L, lua_gettop(L) - 2);
    return 1;
}

/// The RemoteEvent of this name in ReplicatedStorage, which is made if there is none.
int remote(lua_State* L)
{
    SimulatedRealm& self = realm(L);
    World& tree = serverOf(self).tree;
    Instance& storage = tree.service("ReplicatedStorage");
    if (!storage.findChild(checkText(L, 2)))
        tree.make(tree.classes["RemoteEvent"], std::string(checkText(L, 2))).setParent(L, &storage);
    Instance* found = storage.findChild(checkText(L, 2));
    return give(L, found ? self.world->view(*found) : nullptr);
}

/// Any of the realm's globals is a field too, such as `task`, `game` and `Vector3`.
bool pushGlobalAsField(lua_State* L, void* self, const char* name)
{
    auto& own = *static_cast<SimulatedRealm*>(self);
    if (std::string_view(name) != "universe")
        return own.pushGlobal(L, name) != LUA_TNIL;
    pushUniverse(L, own.universe);
    return true;
}

Instance& presentPlayer(lua_State* L, const Server& self)
{
    Instance* player = self.findPlayer(userIdAt(L, 2));
    if (!player)
        raise(L, format("user {} is not on the server {}; call server:join first", userIdAt(L, 2), self.name));
    return *player;
}

int client(lua_State* L)
{
    pushHandle(L, server(L).clientOf(presentPlayer(L, server(L))));
    return 1;
}

int join(lua_State* L)
{
    Server& self = server(L);
    int64_t userId = userIdAt(L, 2);
    self.universe.use();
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
    return ThreadData::of(L).realmId != 0 && &Realm::ofThread(L) == &self && lua_isyieldable(L) ? lua_yield(L, 0) : 0;
}

int shutDown(lua_State* L)
{
    Server& self = server(L);
    std::string_view reason = lua_isnoneornil(L, 2) ? "DeveloperShutdown" : checkEnumItem(L, 2, "CloseReason").name;
    auto begin = [&]() -> lua_State*
    {
        if (!self.isDead && !self.isClosing)
            self.universe.note(self, "shutdown", L);
        self.shutDown(L, reason);
        return nullptr;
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

int bindToClose(lua_State* L)
{
    server(L).bindToClose(L);
    return 0;
}

int inject(lua_State* L)
{
    Server& self = server(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    self.faults.add(L, 2, self.owner);
    return 0;
}

int clearFaults(lua_State* L)
{
    server(L).faults.clear();
    return 0;
}

int leave(lua_State* L)
{
    server(L).leave(L, userIdAt(L, 2), "Unknown");
    return 0;
}

Client& clientOfSelf(lua_State* L)
{
    return static_cast<Client&>(Record::selfOf<SimulatedRealm>(L, clientType()));
}

template<void (*Act)(lua_State*, Client&)>
int play(lua_State* L)
{
    Act(L, clientOfSelf(L));
    return 0;
}

int supplyMember(lua_State* L)
{
    supply(L, server(L).tree);
    return 0;
}

int touchParts(lua_State* L)
{
    touch(L, server(L));
    return 0;
}

int fuzzRemotes(lua_State* L)
{
    Client& self = clientOfSelf(L);
    Instance* given = lua_isnoneornil(L, 2) ? nullptr : &Instance::check(L, 2);
    fuzz(L, self, given && given->onServer() ? given->onServer() : given);
    Universe& universe = self.universe;
    if (universe.isInside(L))
    {
        if (lua_isyieldable(L))
            universe.director.wakeExactlyAfter(Wakeup::holdRunning(L, &universe), kFuzzDuration, false);
        return lua_yield(L, 0);
    }
    if (universe.drive(L, {.duration = kFuzzDuration}) == Universe::Ending::Failed)
        universe.raiseEnding(L, Universe::Ending::Failed, nullptr);
    return 0;
}

std::vector<luaL_Reg> realmMethodsWith(std::initializer_list<luaL_Reg> others)
{
    std::vector<luaL_Reg> methods = {
        {"GetService", [](lua_State* L) { return giveService(L, *realm(L).world); }},
        {"isAlive", [](lua_State* L) { return give(L, !realm(L).isDead); }},
        {"spawn", spawn},
        {"remote", remote},
    };
    methods.insert(methods.end(), others);
    return methods;
}

const Record::Type& serverType()
{
    static const Record::Type kType{
        .name = "Server",
        .methods = realmMethodsWith(
            {{"BindToClose", bindToClose},
             {"inject", inject},
             {"clearFaults", clearFaults},
             {"setBudget", changeBudget},
             {"join", join},
             {"leave", leave},
             {"client", client},
             {"purchase", buy},
             {"touch", touchParts},
             {"supply", supplyMember},
             {"crash", crash},
             {"shutdown", shutDown}}
        ),
        .pushOther = pushGlobalAsField,
    };
    return kType;
}

const Record::Type& clientType()
{
    static const Record::Type kType{
        .name = "Client",
        .methods = realmMethodsWith(
            {{"click", play<click>},
             {"press", play<press>},
             {"type", play<typeText>},
             {"trigger", play<trigger>},
             {"acceptPurchase", [](lua_State* L) { return give(L, answerPrompt(L, clientOfSelf(L), true)); }},
             {"declinePurchase", [](lua_State* L) { return give(L, answerPrompt(L, clientOfSelf(L), false)); }},
             {"fuzz", fuzzRemotes}}
        ),
        .pushOther = pushGlobalAsField,
    };
    return kType;
}

} // namespace

void pushHandle(lua_State* L, SimulatedRealm& realm)
{
    if (realm.handle)
    {
        realm.handle.push(L);
        return;
    }
    Server& server = serverOf(realm);
    Record record(L, realm.asServer() ? serverType() : clientType(), realm.universe, &realm);
    realm.handle = Ref(L, -1, realm.owner);
    lua_pushcclosurek(L, require, "require", 0, finishRequire);
    record.take("require");
    pushRandom(L, realm.entropy.next64());
    record.take("random");
    pushClock(L, realm.universe);
    record.take("clock").set("JobId", server.name).set("PlaceId", server.settings.placeId).set("__text", realm.name);
    if (realm.asServer())
    {
        record.set("jobId", server.name).set("placeId", server.settings.placeId);
        return;
    }
    pushHandle(L, server);
    record.take("server").set("userId", static_cast<double>(userIdOf(static_cast<Client&>(realm).player)));
}

} // namespace mohs
