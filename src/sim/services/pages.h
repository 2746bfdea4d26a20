#pragma once

#include "sim/call.h"

namespace mohs
{

struct Page
{
    /// Pushes one item, for the scripts of this world.
    using Item = std::function<void(lua_State* L, World& world)>;

    std::vector<Item> items;
    /// Empty on the last page.
    std::string nextCursor;

    /// As an array.
    void push(lua_State* L, World& world) const;
};

/// A query whose results come a page at a time, each by a call of its own.
struct Listing
{
    /// A subclass of Pages.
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

void addPages(Behaviours& all);

/// An item that is a table of a key and its value.
Page::Item keyAndValue(std::string key, std::string json, Json sortKey = {});

} // namespace mohs
