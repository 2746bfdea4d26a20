#pragma once

#include "sim/call.h"

namespace mohs
{

struct Page
{
    /// Each pushes one item.
    std::vector<std::function<void(lua_State* L)>> items;
    /// Empty on the last page.
    std::string nextCursor;

    /// As an array.
    void push(lua_State* L) const;
};

/// A query whose results come a page at a time, each by a call of its own.
struct Listing
{
    /// One that `pagesClass` described.
    std::string_view className;
    Target target;
    std::function<Result<Page>(const std::string& cursor)> fetch;
    /// Sets what each call costs.
    std::function<void(Call& call)> charge;
    std::string cursor;
    Server* server = nullptr;
};

/// Makes the first call, whose result is the pages. The running C function must return this.
int startListing(lua_State* L, Server& server, Listing listing);

Class pagesClass(std::string_view name);

/// An item that is a table of a key and its value.
std::function<void(lua_State* L)> keyAndValue(std::string key, std::string json, Json sortKey = {});

} // namespace mohs
