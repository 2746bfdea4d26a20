#include "sim/services/pages.h"

#include "sim/record.h"
#include "sim/value_json.h"

namespace mohs
{

namespace
{

using Listings = std::list<Listing>;

/// The pages are on top of the stack.
void fill(lua_State* L, Listing& listing, const Page& page)
{
    Record record = Record::at(L, -1, *findClass(listing.className));
    page.push(L);
    record.take("__page").set("IsFinished", page.nextCursor.empty());
    if (listing.className == "DataStoreKeyPages" || listing.className == "DataStoreListingPages")
        record.set("Cursor", page.nextCursor);
    listing.cursor = page.nextCursor;
}

int fetchPage(lua_State* L, Listing& listing, bool isFirst)
{
    std::shared_ptr<Call> call = Call::begin(L, *listing.server, listing.target);
    if (!isFirst)
        call->keep(L, 1);
    if (listing.charge)
        listing.charge(*call);
    auto serve = [&listing, isFirst](Call& served, lua_State* /*L*/) -> Result<Call::Answer>
    {
        MOHS_TRY(Page page, listing.fetch(listing.cursor));
        served.note(format("lists {}", counted(page.items.size(), "item")));
        return [&listing, isFirst, page = std::move(page)](Call& answered, lua_State* running)
        {
            isFirst ? void(Record(running, *findClass(listing.className), &listing)) : answered.pushKept(running);
            fill(running, listing, page);
            return isFirst ? 1 : 0;
        };
    };
    return call->run(L, serve);
}

Record self(lua_State* L)
{
    Record pages = Record::called(L);
    if (!pages.type().isA("Pages"))
        raiseMissingColon(L);
    return pages;
}

int getCurrentPage(lua_State* L)
{
    self(L).push("__page");
    lua_clonetable(L, -1);
    return 1;
}

int advance(lua_State* L)
{
    if (self(L).flag("IsFinished"))
        raiseBare(L, "No pages to advance to");
    return fetchPage(L, *static_cast<Listing*>(self(L).self()), false);
}

} // namespace

void Page::push(lua_State* L) const
{
    lua_createtable(L, static_cast<int>(items.size()), 0);
    for (size_t i = 0; i < items.size(); ++i)
    {
        items[i](L);
        lua_rawseti(L, -2, static_cast<int>(i) + 1);
    }
}

int startListing(lua_State* L, Server& server, Listing listing)
{
    listing.server = &server;
    return fetchPage(L, server.state.get<Listings>().emplace_back(std::move(listing)), true);
}

Class pagesClass(std::string_view name)
{
    return {
        .name = name,
        .bases = {"Pages"},
        .methods = {{"GetCurrentPage", getCurrentPage}, {"AdvanceToNextPageAsync", advance}}
    };
}

std::function<void(lua_State* L)> keyAndValue(std::string key, std::string json, Json sortKey)
{
    return [key = std::move(key), json = std::move(json), sortKey = std::move(sortKey)](lua_State* L)
    {
        lua_createtable(L, 0, 3);
        pushText(L, key);
        lua_rawsetfield(L, -2, "key");
        pushJson(L, sortKey);
        lua_rawsetfield(L, -2, "sortKey");
        pushStored(L, json);
        lua_rawsetfield(L, -2, "value");
    };
}

} // namespace mohs
