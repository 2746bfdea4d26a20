#pragma once

#include "sim/call.h"

// How many data store requests a server and the whole experience may make, and the queues for those that must wait.
namespace mohs
{

enum class Access : uint8_t
{
    Read,
    Write,
    List,
    Remove,
    /// A read and a write.
    Update,
};

/// As `server:setBudget` names them: the first four kinds of access, for standard and then for ordered stores.
constexpr std::array<std::string_view, 8> kBudgetNames = {
    "standardRead",
    "standardWrite",
    "standardList",
    "standardRemove",
    "orderedRead",
    "orderedWrite",
    "orderedList",
    "orderedRemove",
};

/// Makes the call wait for its budget.
void chargeBudget(Call& call, Access access, double count = 1);
void setBudget(Server& server, size_t budget, double amount, double refillPerSecond);

// DataStoreService's own methods.
int getRequestBudget(lua_State* L);
int setRateLimit(lua_State* L);

} // namespace mohs
