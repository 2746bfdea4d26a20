#include "sim/services/pages.h"

#include "roblox/userdata.h"
#include "sim/value_json.h"

namespace mohs
{

namespace
{

struct PagesState
{
    std::shared_ptr<Listing> listing;
    Ref items;
};

void fill(lua_State* L, Instance& pages, const Page& page)
{
    auto& state = pages.state.get<PagesState>();
    page.push(L, pages.world);
    state.items.release(L);
    state.items = Ref(L, -1, &pages);
    lua_pop(L, 1);
    pages.with("IsFinished", page.nextCursor.empty());
    if (pages.type.find("Cursor"))
        pages.with("Cursor", page.nextCursor);
    state.listing->cursor = page.nextCursor;
}

/// The pages are at index 1, unless it is the first.
int fetchPage(lua_State* L, const std::shared_ptr<Listing>& listing, bool isFirst)
{
    std::shared_ptr<Call> call = Call::begin(L, *listing->server, listing->target);
    if (!isFirst)
        call->keep(L, 1);
    if (listing->charge)
        listing->charge(*call);
    auto serve = [listing, isFirst](Call& served, lua_State* /*L*/) -> Result<Call::Answer>
    {
        MOHS_TRY(Page page, listing->fetch(listing->cursor));
        served.note(format("lists {}", counted(page.items.size(), "item")));
        return [listing, isFirst, page = std::move(page)](Call& answered, lua_State* running)
        {
            if (isFirst)
                answered.server.tree.make(listing->className).push(running);
            else
                answered.pushKept(running);
            Instance& pages = *toInstance(running, -1);
            pages.state.get<PagesState>().listing = listing;
            fill(running, pages, page);
            return isFirst ? 1 : 0;
        };
    };
    return call->run(L, serve);
}

int getCurrentPage(lua_State* L)
{
    Instance::self(L, "Pages").state.get<PagesState>().items.push(L);
    lua_clonetable(L, -1);
    return 1;
}

int advance(lua_State* L)
{
    Instance& pages = Instance::self(L, "Pages");
    if (pages.stored<bool>("IsFinished"))
        raiseBare(L, "No pages to advance to");
    return fetchPage(L, pages.state.get<PagesState>().listing, false);
}

} // namespace

void Page::push(lua_State* L, World& world) const
{
    pushList(L, items, [&](const Item& item) { item(L, world); });
}

int startListing(lua_State* L, Server& server, Listing listing)
{
    listing.server = &server;
    return fetchPage(L, std::make_shared<Listing>(std::move(listing)), true);
}

void addPages(Behaviours& all)
{
    all.push_back(
        {.className = "Pages", .methods = {{"GetCurrentPage", getCurrentPage}, {"AdvanceToNextPageAsync", advance}}}
    );
}

Page::Item keyAndValue(std::string key, std::string json, Json sortKey)
{
    return [key = std::move(key), json = std::move(json), sortKey = std::move(sortKey)](lua_State* L, World& /*world*/)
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
