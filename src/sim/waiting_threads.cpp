#include "sim/universe.h"

#include "sim/server.h"

#include <lgc.h>
#include <lmem.h>
#include <lstate.h>

namespace mohs
{

namespace
{

constexpr size_t kMaxPlaces = 12;

/// A thread that waits on another is known to nothing but the heap.
std::vector<lua_State*> allWaitingThreads(lua_State* L)
{
    std::pair<lua_State*, std::vector<lua_State*>> search{L, {}};
    auto visit = [](void* context, lua_Page* /*page*/, GCObject* object)
    {
        auto& [running, threads] = *static_cast<decltype(search)*>(context);
        if (object->gch.tt == LUA_TTHREAD && !isdead(running->global, object) && gco2th(object)->status == LUA_YIELD)
            threads.push_back(gco2th(object));
        return false;
    };
    luaM_visitgco(L, &search, visit);
    return search.second;
}

std::string describe(lua_State* thread)
{
    lua_Debug frame;
    const char* function = lua_getinfo(thread, 0, "n", &frame) && frame.name ? frame.name : "yield";
    const auto* host = static_cast<const Host*>(Realm::ofThread(thread));
    std::string line = userLineOf(thread, true);
    return format("{} waits in {}{}{}", host ? host->name : "test", function, line.empty() ? "" : " at ", line);
}

} // namespace

std::string describeWaitingThreads(lua_State* L, const Universe& universe, lua_State* first)
{
    std::map<std::string, size_t> places;
    for (lua_State* thread : allWaitingThreads(L))
        if (const Realm* realm = Realm::ofThread(thread); universe.owns(realm) && !realm->isDead && thread != first)
            ++places[describe(thread)];

    std::string text = format("\nAt {} s of virtual time:", toSeconds(universe.clock.now()));
    if (first)
        text += "\n  " + describe(first);
    else if (places.empty())
        text += " no other thread waits";
    size_t shown = 0;
    for (const auto& [place, count] : places)
        if (++shown <= kMaxPlaces)
            text += format("\n  {}{}", place, count > 1 ? format(" ({} threads)", count) : "");
    if (shown > kMaxPlaces)
        text += format("\n  and {} more", shown - kMaxPlaces);

    Strings stopped;
    for (const Server* server : universe.servers)
        if (server->isDead && stopped.size() < kMaxPlaces)
            stopped.push_back(server->name);
    if (!stopped.empty())
        text += format("\n  stopped, so that their calls and timers never end: {}", join(stopped, ", "));
    return text;
}

} // namespace mohs
