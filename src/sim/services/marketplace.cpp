#include "sim/services/services.h"

#include "roblox/enums.h"
#include "roblox/members.h"
#include "roblox/signal.h"
#include "sim/call.h"

#include <cmath>

namespace mohs
{

namespace
{

struct Receipt
{
    std::string id;
    int64_t userId = 0;
    double productId = 0;
    double placeId = 0;
    /// The table that `server:purchase` returned.
    Ref status;
    int deliveries = 0;
    bool isResolved = false;
    /// The visits, each known by its player, in which a callback is at work on it.
    std::vector<const Instance*> runningFor;
};

/// By user, the receipts that are not resolved.
using OpenReceipts = std::unordered_map<int64_t, std::vector<std::shared_ptr<Receipt>>>;

struct Binding
{
    /// Never fired. The handler is its one listener, for as long as the script keeps the connection.
    Signal* signal;
    Ref handler;
};

struct BoundHandlers
{
    /// Nothing stands for all products.
    using Filter = std::optional<double>;

    /// Null when there is none, or it has been disconnected.
    [[nodiscard]] const Binding* find(const Filter& product) const
    {
        auto found = byProduct.find(product);
        return found != byProduct.end() && found->second->signal->hasListeners() ? found->second : nullptr;
    }

    void trace(Heap& heap) const
    {
        for (const Binding& binding : bindings)
            heap.mark(binding.signal);
    }

    std::list<Binding> bindings;
    std::map<Filter, const Binding*> byProduct;
};

void showStatus(lua_State* L, const Receipt& receipt)
{
    lua_rawcheckstack(L, 2);
    receipt.status.push(L);
    lua_pushinteger(L, receipt.deliveries);
    lua_rawsetfield(L, -2, "deliveries");
    lua_pushboolean(L, receipt.isResolved);
    lua_rawsetfield(L, -2, "resolved");
    lua_pop(L, 1);
}

void pushInfo(lua_State* L, const Receipt& receipt)
{
    pushJson(
        L,
        Json::Object{
            {"PurchaseId", receipt.id},
            {"PlayerId", static_cast<double>(receipt.userId)},
            {"ProductId", receipt.productId},
            {"PlaceIdWherePurchased", receipt.placeId},
            {"CurrencySpent", 0.0},
        }
    );
    using Field = std::pair<const char*, const char*>;
    for (auto [type, item] :
         {Field("CurrencyType", "Robux"),
          Field("ProductPurchaseChannel", "InExperience"),
          Field("ReceiptType", "DeveloperProduct")})
    {
        pushEnumItem(L, type, item);
        lua_rawsetfield(L, -2, type);
    }
}

/// Tells Roblox, which may fail to record it.
void acknowledge(lua_State* L, Server& server, const std::shared_ptr<Receipt>& receipt, std::function<void()> onEnd)
{
    auto serve = [receipt](Call& call, lua_State* running) -> Result<Call::Answer>
    {
        receipt->isResolved = true;
        std::erase(call.universe.state.get<OpenReceipts>()[receipt->userId], receipt);
        showStatus(running, *receipt);
        call.note("the receipt is resolved");
        call.universe.checkInvariants(running);
        return answerNothing();
    };
    Call::makeUnattended(
        L,
        server,
        {Service::Marketplace, method("grant"), std::to_string(receipt->userId), receipt->id},
        serve,
        std::move(onEnd)
    );
}

/// Pushes the function for this product, and returns the enum of its decision. Nothing when there is none.
std::optional<std::string_view> pushHandler(lua_State* L, Server& server, double productId)
{
    const auto& bound = server.state.get<BoundHandlers>();
    for (const Binding* binding : {bound.find(productId), bound.find(std::nullopt)})
    {
        if (!binding)
            continue;
        binding->handler.push(L);
        return "ReceiptDecision";
    }
    const Instance& service = server.tree.service("MarketplaceService");
    if (service.pushFunction(L, service.type["ProcessReceipt"]))
        return "ProductPurchaseDecision";
    return std::nullopt;
}

void deliver(lua_State* L, Server& server, const std::shared_ptr<Receipt>& receipt)
{
    Instance* player = server.findPlayer(receipt->userId);
    if (!player || server.isDead || receipt->isResolved || std::ranges::count(receipt->runningFor, player))
        return;
    receipt->runningFor.push_back(player);
    ++receipt->deliveries;
    showStatus(L, *receipt);
    server.universe.note(server, format("receipt {} of {}", receipt->id, receipt->userId), L);

    auto finish = [receipt, held = server.tree.hold(*player)] { std::erase(receipt->runningFor, held.get()); };
    std::optional<std::string_view> decisionType = pushHandler(L, server, receipt->productId);
    if (!decisionType)
        return acknowledge(L, server, receipt, finish);
    auto onEnd = [&server, receipt, finish, type = *decisionType](lua_State* thread, bool succeeded)
    {
        const EnumItem* decision = succeeded ? toEnumItem(thread, SimulatedRealm::kFirstResult, type) : nullptr;
        if (decision && (decision->name == "PurchaseGranted" || decision->name == "Processed"))
            acknowledge(thread, server, receipt, finish);
        else
            finish();
        return false;
    };
    pushInfo(L, *receipt);
    server.start(L, 1, onEnd);
    lua_pop(L, 1);
}

void deliverAll(lua_State* L, Server& server, int64_t userId)
{
    std::vector<std::shared_ptr<Receipt>> receipts = server.universe.state.get<OpenReceipts>()[userId];
    server.shuffle(receipts);
    for (const auto& receipt : receipts)
        deliver(L, server, receipt);
}

int bindReceiptHandler(lua_State* L)
{
    Server& server = Server::ofSelf(L, "MarketplaceService");
    auto& bound = server.state.get<BoundHandlers>();
    if (checkEnumItem(L, 2, "ReceiptType").name != "DeveloperProduct")
        needEngineForMethod(L);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    std::vector<BoundHandlers::Filter> products;
    if (lua_isnoneornil(L, 4))
        products.emplace_back();
    else
        luaL_checktype(L, 4, LUA_TTABLE);
    for (int i = 1; lua_istable(L, 4) && i <= lua_objlen(L, 4); ++i, lua_pop(L, 1))
    {
        if (lua_rawgeti(L, 4, i) != LUA_TNUMBER || std::isnan(lua_tonumber(L, -1)))
            raise(L, "the filter must be an array of product ids");
        products.emplace_back(lua_tonumber(L, -1));
    }
    for (const BoundHandlers::Filter& product : products)
        if (bound.find(product))
            raise(
                L,
                format("a handler is already bound for {}", product ? format("product {}", *product) : "all products")
            );

    Binding& binding = bound.bindings.emplace_back();
    binding = {&server.tree.heap.make<Signal>(server, nullptr, "Receipt"), Ref(L, 3, server.owner)};
    for (const BoundHandlers::Filter& product : products)
        bound.byProduct[product] = &binding;
    binding.signal->pushConnection(L, binding.signal->connect(L, 3, false));
    return 1;
}

} // namespace

void purchase(lua_State* L, Server& server, int64_t userId, double productId)
{
    Universe& universe = server.universe;
    std::string id = format("purchase-{}", universe.choices.next("purchase").turn);
    auto receipt = std::make_shared<Receipt>(Receipt{id, userId, productId, server.settings.placeId});
    pushInfo(L, *receipt);
    receipt->status = Ref(L, -1, &universe);
    showStatus(L, *receipt);
    universe.state.get<OpenReceipts>()[userId].push_back(receipt);
    deliverAll(L, server, userId);
}

void redeliverReceipts(Server& server, int64_t userId)
{
    Universe& universe = server.universe;
    const auto& open = universe.state.get<OpenReceipts>();
    if (auto found = open.find(userId); found == open.end() || found->second.empty())
        return;
    Ticks delay = universe.chaos.delay(
        universe.choices.next(format("{} receipts of {}", server.name, userId)), 1, universe.settings.latency
    );
    universe.schedule.after(delay, &server, [&server, userId](lua_State* L) { deliverAll(L, server, userId); });
}

void addMarketplace(Behaviours& all)
{
    all.push_back({.className = "MarketplaceService", .methods = {{"BindReceiptHandler", bindReceiptHandler}}});
}

} // namespace mohs
