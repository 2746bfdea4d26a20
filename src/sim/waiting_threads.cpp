#include "sim/universe.h"

#include "sim/server.h"
#include "vm/luau_internals.h"

namespace mohs
{

namespace
{

constexpr size_t kMaxPlaces = 12;

std::string describe(lua_State* thread)
{
    lua_Debug frame;
    const char* function = lua_getinfo(thread, 0, "n", &frame) && frame.name ? frame.name : "yield";
    const Realm& realm = Realm::ofThread(thread);
    std::string name = realm.isSimulated() ? static_cast<const SimulatedRealm&>(realm).name : "test";
    std::string line = userLineOf(thread, true);
    return format("{} waits in {}{}{}", name, function, line.empty() ? "" : " at ", line);
}

} // namespace

std::string describeWaitingThreads(lua_State* L, const Universe& universe, lua_State* first)
{
    std::map<std::string, size_t> places;
    for (lua_State* thread : internals::allSuspendedThreads(L))
        if (const Realm& realm = Realm::ofThread(thread); universe.owns(realm) && !realm.isDead && thread != first)
            ++places[describe(thread)];

    std::string text = format("\nAt {} s of virtual time:", toSeconds(universe.schedule.now()));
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
