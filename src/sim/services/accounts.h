#pragma once

#include "sim/server.h"

// What users own and belong to: passes, badges and groups, and the prompts that sell them things.
namespace mohs
{

void addAccounts(Behaviours& all);

// `universe:setPass`, `setBadge` and `setGroup`. Each takes its arguments from index 2 up.
void setPass(lua_State* L, Universe& universe);
void setBadge(lua_State* L, Universe& universe);
void setGroup(lua_State* L, Universe& universe);

/// Closes the purchase prompt that the client shows, and returns the id of what it offered.
double answerPrompt(lua_State* L, Client& client, bool buys);

} // namespace mohs
