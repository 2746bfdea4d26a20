#include "sim/services/accounts.h"

#include "roblox/members.h"
#include "roblox/userdata.h"
#include "sim/services/services.h"

#include <set>

namespace mohs
{

namespace
{

constexpr double kHighestRank = 255;

/// A user, and the id of a pass, a badge or a group.
using Holding = std::pair<int64_t, double>;

struct Membership
{
    double rank = 0;
    std::string role = "Guest";
};

struct Accounts
{
    std::set<Holding> passes;
    std::set<Holding> badges;
    std::map<Holding, Membership> groups;
    /// The test has said something of them, and so speaks for them all.
    bool areGiven = false;
};

struct Prompt
{
    bool isPass;
    double id;
};

using OpenPrompt = std::optional<Prompt>;

Holding holdingAt(lua_State* L, int userIndex, int idIndex)
{
    double id = luaL_checknumber(L, idIndex);
    luaL_argcheck(L, !std::isnan(id), idIndex, "the id is not a number");
    return {userIdAt(L, userIndex), id};
}

Accounts& accountsToSet(Universe& universe)
{
    auto& accounts = universe.state.get<Accounts>();
    accounts.areGiven = true;
    return accounts;
}

void setHolding(lua_State* L, std::set<Holding>& holdings)
{
    if (luaL_optboolean(L, 4, true))
        holdings.insert(holdingAt(L, 2, 3));
    else
        holdings.erase(holdingAt(L, 2, 3));
}

/// In a game, users have nothing until they are given it. Elsewhere only the engine knows, until the test says.
Accounts& accountsOfSelf(lua_State* L, std::string_view className)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, className);
    auto& accounts = realm.universe.state.get<Accounts>();
    if (!accounts.areGiven && !realm.world->observer)
        needEngineForMethod(L);
    return accounts;
}

/// Returns the value on top of the stack to the caller, after a journey to Roblox and back.
int answerLater(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::of(Instance::self(L));
    if (!lua_isyieldable(L))
        return lua_yield(L, 0);
    Universe& universe = realm.universe;
    ChoicePoint point = universe.choices.next(format("{} {}", realm.name, nameOfRunning(L)));
    Ticks delay = universe.chaos.delay(point, 1, 2 * universe.settings.latency);
    lua_pushthread(L);
    lua_insert(L, -2);
    realm.wakeExactlyAfter(Wakeup::hold(L, lua_gettop(L) - 1, realm.owner), delay, false);
    return lua_yield(L, 0);
}

int ownsPass(lua_State* L)
{
    lua_pushboolean(L, accountsOfSelf(L, "MarketplaceService").passes.contains(holdingAt(L, 2, 3)));
    return answerLater(L);
}

int hasBadge(lua_State* L)
{
    lua_pushboolean(L, accountsOfSelf(L, "BadgeService").badges.contains(holdingAt(L, 2, 3)));
    return answerLater(L);
}

int checkBadges(lua_State* L)
{
    const Accounts& accounts = accountsOfSelf(L, "BadgeService");
    luaL_checktype(L, 3, LUA_TTABLE);
    std::vector<double> owned;
    for (int position = 1; position <= lua_objlen(L, 3); ++position, lua_pop(L, 1))
    {
        lua_rawgeti(L, 3, position);
        if (Holding holding = holdingAt(L, 2, lua_gettop(L)); accounts.badges.contains(holding))
            owned.push_back(holding.second);
    }
    pushList(L, owned, [L](double id) { lua_pushnumber(L, id); });
    return answerLater(L);
}

int awardBadge(lua_State* L)
{
    Accounts& accounts = accountsOfSelf(L, "BadgeService");
    Server& server = Server::ofSelf(L, "BadgeService");
    Holding holding = holdingAt(L, 2, 3);
    bool isAwarded = server.findPlayer(holding.first) && accounts.badges.insert(holding).second;
    if (isAwarded)
        server.universe.note(server, format("badge {} for {}", holding.second, holding.first), L);
    lua_pushboolean(L, isAwarded);
    return answerLater(L);
}

Membership membershipOfSelf(lua_State* L)
{
    const Accounts& accounts = accountsOfSelf(L, "Player");
    auto found = accounts.groups.find(holdingAt(L, 1, 2));
    return found == accounts.groups.end() ? Membership() : found->second;
}

int isInGroup(lua_State* L)
{
    lua_pushboolean(L, membershipOfSelf(L).rank > 0);
    return answerLater(L);
}

int getRank(lua_State* L)
{
    lua_pushnumber(L, membershipOfSelf(L).rank);
    return answerLater(L);
}

int getRole(lua_State* L)
{
    pushText(L, membershipOfSelf(L).role);
    return answerLater(L);
}

template<bool IsPass>
int showPrompt(lua_State* L)
{
    SimulatedRealm& realm = SimulatedRealm::ofSelf(L, "MarketplaceService");
    Instance* player = Instance::check(L, 2, "Player").onServer();
    Prompt prompt{IsPass, holdingAt(L, 2, 3).second};
    Server& server = serverOf(realm);
    if (!realm.asServer() && &static_cast<Client&>(realm).player != player)
        raise(L, "a client can prompt only its own player");
    if (!server.isVisiting(*player))
        return 0;

    Client& client = server.clientOf(*player);
    client.universe.use();
    client.universe.note(realm, format("prompt {} to buy {}", userIdOf(*player), prompt.id), L);
    // Roblox shows one prompt at a time.
    auto show = [&client, prompt](lua_State* /*L*/)
    {
        auto& open = client.state.get<OpenPrompt>();
        open = open.value_or(prompt);
    };
    if (realm.asServer())
        client.schedule.after(client.nextDelay(false), &client, show);
    else
        show(L);
    return 0;
}

void announceAnswer(lua_State* L, World& world, Instance& player, const Prompt& prompt, bool isBought)
{
    Instance& service = world.service("MarketplaceService");
    if (prompt.isPass)
        service.fire(L, "PromptGamePassPurchaseFinished", {world.view(player), prompt.id, isBought});
    else
        service.fire(L, "PromptProductPurchaseFinished", {static_cast<double>(userIdOf(player)), prompt.id, isBought});
}

} // namespace

void setPass(lua_State* L, Universe& universe)
{
    setHolding(L, accountsToSet(universe).passes);
}

void setBadge(lua_State* L, Universe& universe)
{
    setHolding(L, accountsToSet(universe).badges);
}

void setGroup(lua_State* L, Universe& universe)
{
    double rank = luaL_checknumber(L, 4);
    luaL_argcheck(L, rank >= 0 && rank <= kHighestRank && rank == std::floor(rank), 4, "a rank is from 0 to 255");
    accountsToSet(universe).groups[holdingAt(L, 2, 3)] = {rank, luaL_optstring(L, 5, rank > 0 ? "Member" : "Guest")};
}

double answerPrompt(lua_State* L, Client& client, bool buys)
{
    OpenPrompt open = std::exchange(client.state.get<OpenPrompt>(), std::nullopt);
    if (!open || client.isDead)
        raise(L, format("cannot {}: the player sees no purchase prompt", nameOfRunning(L)));
    Prompt prompt = *open;
    int64_t userId = userIdOf(client.player);
    client.universe.use();
    client.universe.note(client, format("{} {}", nameOfRunning(L), prompt.id), L);
    // Nobody can buy a pass twice.
    if (buys && prompt.isPass)
        buys = accountsToSet(client.universe).passes.emplace(userId, prompt.id).second;

    // The money is spent, so the receipt exists even if the server is gone by the time it would hear of it.
    auto arrive = [&client, prompt, buys, userId](lua_State* running)
    {
        if (buys && !prompt.isPass)
        {
            purchase(running, client.server, userId, prompt.id);
            lua_pop(running, 1);
        }
        if (!client.isDead)
            announceAnswer(running, client.server.tree, client.player, prompt, buys);
    };
    client.schedule.after(client.nextDelay(true), nullptr, arrive);
    announceAnswer(L, client.tree, client.player, prompt, buys);
    return prompt.id;
}

void addAccounts(Behaviours& all)
{
    all.push_back({
        .className = "MarketplaceService",
        .methods = {
            {"UserOwnsGamePassAsync", ownsPass},
            {"PromptGamePassPurchase", showPrompt<true>},
            {"PromptProductPurchase", showPrompt<false>}
        },
    });
    all.push_back({
        .className = "BadgeService",
        .methods = {
            {"AwardBadge", awardBadge},
            {"AwardBadgeAsync", awardBadge},
            {"UserHasBadge", hasBadge},
            {"UserHasBadgeAsync", hasBadge},
            {"CheckUserBadgesAsync", checkBadges}
        },
    });
    all.push_back({
        .className = "Player",
        .methods = {
            {"IsInGroup", isInGroup},
            {"IsInGroupAsync", isInGroup},
            {"GetRankInGroup", getRank},
            {"GetRankInGroupAsync", getRank},
            {"GetRoleInGroup", getRole},
            {"GetRoleInGroupAsync", getRole}
        },
    });
}

} // namespace mohs
