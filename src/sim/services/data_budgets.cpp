#include "sim/services/data_budgets.h"

#include "roblox/enums.h"
#include "sim/allowance.h"

#include <cmath>

namespace mohs
{

namespace
{

constexpr size_t kQueueLength = 30;
constexpr size_t kOrdered = 4;
constexpr size_t kBudgetCount = kBudgetNames.size();

/// Requests a minute.
struct Limit
{
    double base;
    double perPlayer;

    [[nodiscard]] double with(size_t players) const { return base + (perPlayer * static_cast<double>(players)); }
};

constexpr std::array<Limit, kBudgetCount> kServerLimits = {
    {{60, 40}, {60, 40}, {5, 2}, {60, 40}, {60, 40}, {30, 5}, {5, 2}, {30, 5}}
};
constexpr std::array<Limit, kOrdered> kExperienceLimits = {{{300, 40}, {300, 20}, {300, 2}, {300, 40}}};

struct ExperienceBudgets
{
    std::array<Allowance, kBudgetCount> allowances;
};

struct Request
{
    std::shared_ptr<Call> call;
    std::array<double, kBudgetCount> costs{};
};

class ServerBudgets
{
public:
    double left(const Server& server, size_t budget)
    {
        double perMinute = limits[budget].with(server.players.size());
        return isEnforced(server, budget) ? allowances[budget].refill(server.universe.schedule.now(), perMinute)
                                          : perMinute;
    }

    void admit(Server& server, Request request, size_t queue)
    {
        Ticks wait = waitFor(server, request);
        if (wait == 0 &&
            std::ranges::none_of(queues[queue], [&](const Request& earlier) { return sharesBudget(earlier, request); }))
            return pay(server, request);
        // A budget that never refills would keep the call waiting for ever.
        if (wait == kNever || queues[queue].size() == kQueueLength)
            return request.call->refuseAsThrottled();
        request.call->note("waits for budget");
        queues[queue].push_back(std::move(request));
        drainAfter(server, wait);
    }

    void drainAfter(Server& server, Ticks wait)
    {
        Schedule& schedule = server.schedule;
        if (drainsAt <= schedule.now() + wait)
            return;
        drainsAt = schedule.now() + wait;
        auto drainIfStillDue = [this, &server, due = drainsAt](lua_State* /*L*/)
        {
            if (due == drainsAt)
                drain(server);
        };
        schedule.after(wait, &server, drainIfStillDue);
    }

    std::array<Limit, kBudgetCount> limits = kServerLimits;
    std::array<Allowance, kBudgetCount> allowances;
    /// By the test, whose word is final.
    std::array<bool, kBudgetCount> isSet{};

private:
    [[nodiscard]] bool isEnforced(const Server& server, size_t budget) const
    {
        return isSet[budget] || server.universe.settings.limitsRequests;
    }

    static bool sharesBudget(const Request& first, const Request& second)
    {
        return !std::ranges::equal(first.costs, second.costs, [](double a, double b) { return a == 0 || b == 0; });
    }

    Ticks waitFor(const Server& server, const Request& request)
    {
        Ticks wait = 0;
        for (size_t budget = 0; budget < kBudgetCount; ++budget)
        {
            if (request.costs[budget] == 0 || !isEnforced(server, budget))
                continue;
            // A batch that costs more than can be saved up goes when the budget is full, and leaves a debt.
            double perMinute = limits[budget].with(server.players.size());
            double lack = std::min(request.costs[budget], std::max(perMinute, 1.0)) - left(server, budget);
            if (lack > 0)
                wait = std::max(wait, perMinute > 0 ? std::min(toTicks(lack / perMinute * 60) + 1, kNever) : kNever);
        }
        return wait;
    }

    void pay(Server& server, const Request& request)
    {
        Universe& universe = server.universe;
        for (size_t budget = 0; budget < kBudgetCount; ++budget)
        {
            if (request.costs[budget] == 0)
                continue;
            allowances[budget].spend(request.costs[budget]);
            double perMinute = kExperienceLimits[budget % kOrdered].with(universe.whereabouts.size());
            Allowance& shared = universe.state.get<ExperienceBudgets>().allowances[budget];
            if (isSet[budget] || !universe.settings.limitsRequests ||
                shared.take(universe.schedule.now(), perMinute, request.costs[budget]))
                continue;
            std::string name(kBudgetNames[budget]);
            name[0] = budget < kOrdered ? 'S' : 'O';
            return request.call->refuse(
                format("{0}ExperienceThrottled: {0} request was throttled by experience limits.", name)
            );
        }
        request.call->proceed();
    }

    void drain(Server& server)
    {
        drainsAt = kNever;
        for (std::vector<Request>& queue : queues)
        {
            for (Request& request : std::exchange(queue, {}))
            {
                Ticks wait = waitFor(server, request);
                if (wait == 0)
                    pay(server, request);
                else if (wait == kNever)
                    request.call->refuseAsThrottled();
                else
                {
                    queue.push_back(std::move(request));
                    drainAfter(server, wait);
                }
            }
        }
    }

    /// Gets and sets, for standard and then for ordered stores.
    std::array<std::vector<Request>, 4> queues;
    Ticks drainsAt = kNever;
};

/// Nothing for the two types that stand for no single budget.
std::optional<size_t> budgetOf(std::string_view requestType)
{
    using Legacy = std::pair<std::string_view, size_t>;
    constexpr std::array<Legacy, 7> kLegacy = {{
        {"GetAsync", 0},
        {"GetVersionAsync", 0},
        {"SetIncrementAsync", 1},
        {"ListAsync", 2},
        {"RemoveVersionAsync", 3},
        {"SetIncrementSortedAsync", 5},
        {"GetSortedAsync", 6},
    }};
    if (const auto* legacy = std::ranges::find(kLegacy, requestType, &Legacy::first); legacy != kLegacy.end())
        return legacy->second;
    const auto* modern = std::ranges::find(kBudgetNames, asciiLower(requestType), asciiLower);
    return modern == kBudgetNames.end() ? std::nullopt
                                        : std::optional(static_cast<size_t>(modern - kBudgetNames.begin()));
}

/// The legacy types can only be lowered.
Limit highestLimitOf(std::string_view requestType)
{
    if (!requestType.ends_with("Async"))
        return {10000, 200};
    return contains(requestType, "Version") ? Limit{5, 2} : kServerLimits[*budgetOf(requestType)];
}

} // namespace

void chargeBudget(Call& call, Access access, double count)
{
    call.gate = [access, count](const std::shared_ptr<Call>& waiting)
    {
        size_t first = waiting->target.service == Service::OrderedDataStore ? kOrdered : 0;
        Request request{waiting};
        if (access == Access::Update)
            request.costs[first] = request.costs[first + 1] = count;
        else
            request.costs[first + static_cast<size_t>(access)] = count;
        size_t queue = (first / 2) + (waiting->target.method.writes ? 1 : 0);
        waiting->server.state.get<ServerBudgets>().admit(waiting->server, std::move(request), queue);
    };
}

void setBudget(Server& server, size_t budget, double amount, double refillPerSecond)
{
    auto& budgets = server.state.get<ServerBudgets>();
    budgets.isSet[budget] = true;
    budgets.limits[budget] = {refillPerSecond * 60, 0};
    budgets.allowances[budget].reset(server.universe.schedule.now(), refillPerSecond * 60, amount);
    budgets.drainAfter(server, 0);
}

int getRequestBudget(lua_State* L)
{
    Server& server = Server::ofSelf(L, "DataStoreService");
    auto& budgets = server.state.get<ServerBudgets>();
    std::string_view type = checkEnumItem(L, 2, "DataStoreRequestType").name;
    double left = 0;
    if (type == "UpdateAsync")
        left = std::min(budgets.left(server, 0), budgets.left(server, 1));
    else if (type != "OrderedList" && type != "OnUpdate")
        left = budgets.left(server, *budgetOf(type));
    lua_pushnumber(L, std::max(std::floor(left), 0.0));
    return 1;
}

int setRateLimit(lua_State* L)
{
    Server& server = Server::ofSelf(L, "DataStoreService");
    std::string_view type = checkEnumItem(L, 2, "DataStoreRequestType").name;
    Limit limit{luaL_checknumber(L, 3), luaL_checknumber(L, 4)};
    if (!budgetOf(type))
        raise(L, format("the rate limit of {} cannot be set", type));
    if (Limit most = highestLimitOf(type);
        !(limit.base >= 0 && limit.base <= most.base && limit.perPlayer >= 0 && limit.perPlayer <= most.perPlayer))
        raise(
            L,
            format(
                "for {}, baseLimit must be from 0 to {}, and perPlayerLimit from 0 to {}",
                type,
                most.base,
                most.perPlayer
            )
        );

    auto& budgets = server.state.get<ServerBudgets>();
    size_t budget = *budgetOf(type);
    double left = budgets.left(server, budget);
    budgets.limits[budget] = limit;
    double perMinute = limit.with(server.players.size());
    if (perMinute < left)
        budgets.allowances[budget].reset(server.universe.schedule.now(), perMinute, perMinute);
    budgets.drainAfter(server, 0);
    return 0;
}

} // namespace mohs
