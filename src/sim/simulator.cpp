#include "sim/simulator.h"

#include "sim/enums.h"
#include "sim/library.h"
#include "sim/record.h"
#include "sim/server.h"

namespace mohs
{

Simulator::Simulator(Machine& machine)
    : machine(machine)
{
}

Simulator::~Simulator() = default;

void Simulator::pushLibrary(lua_State* L)
{
    // Servers' instances, signals and streams are of Roblox's types, whatever the project's own globals are.
    machine.environments.pushRobloxTemplate(L);
    lua_pop(L, 1);
    pushSimLibrary(L);
}

bool Simulator::pushEnum(lua_State* L, std::string_view name)
{
    return pushEnumType(L, name);
}

bool Simulator::pushNewInstance(lua_State* L, std::string_view className)
{
    const Class* type = findClass(className);
    if (type && type->made == Class::Made::AsRecord)
        return Record(L, *type), true;

    // The spec's own `Instance.new` makes it for the server that the thread or the parent is on.
    Object* parent = Object::at(L, 2);
    auto* host = parent ? &parent->host : static_cast<Host*>(Realm::of(L));
    if (!type || type->made != Class::Made::AsObject || !host || host == &host->universe.director)
        return false;
    Object& made = host->make(className, className);
    made.setParent(L, parent);
    made.push(L);
    return true;
}

Universe& Simulator::addUniverse(lua_State* L, std::shared_ptr<Course> course)
{
    return *universes.emplace_back(std::make_unique<Universe>(L, *this, std::move(course)));
}

void Simulator::noteUse(Universe& universe)
{
    lastUsed = &universe;
    lastUsedIn = machine.recorder().currentCase();
}

Universe* Simulator::inUse() const
{
    return lastUsedIn == machine.recorder().currentCase() ? lastUsed : nullptr;
}

bool Simulator::runUntilResumed(lua_State* L, lua_State* awaited)
{
    return inUse() && inUse()->drive(L, {.watched = awaited, .isForIdleTest = true}) == Universe::Ending::Done;
}

std::string Simulator::describeWaits(lua_State* L)
{
    return inUse() ? describeWaitingThreads(L, *inUse(), nullptr) : "";
}

std::string Simulator::describeMemory() const
{
    constexpr size_t kManyUniverses = 20;
    if (universes.size() < kManyUniverses)
        return "";
    return format(
        "\nThis file has made {} universes, and each lasts until the file ends. Split it, or use Sim.explore, whose "
        "seeds keep nothing.",
        universes.size()
    );
}

Strings Simulator::takeUnusedRules()
{
    Strings warnings;
    for (const auto& universe : universes)
        for (Server* server : universe->servers)
            appendNew(warnings, server->faults.takeUnused());
    return warnings;
}

void Simulator::finishFile(lua_State* /*L*/)
{
    lastUsed = nullptr;
    for (std::string& warning : takeUnusedRules())
        machine.recorder().warn(std::move(warning));
}

Place& Simulator::place()
{
    if (knownPlace)
        return *knownPlace;
    Result<Place*> found = machine.modules.project.placeForServers();
    if (!found)
        throw std::runtime_error(format("cannot make the servers' tree: {}", found.error().message));
    return *(knownPlace = *found);
}

bool Simulator::pushOnce(lua_State* L, const void* key, const std::function<void()>& build)
{
    if (auto kept = keptRefs.find(key); kept != keptRefs.end())
        return lua_getref(L, kept->second), false;
    build();
    keptRefs[key] = lua_ref(L, -1);
    return true;
}

bool Simulator::pushMethods(lua_State* L, const Class& type)
{
    auto build = [L, &type]
    {
        lua_createtable(L, 0, static_cast<int>(type.methods.size()));
        for (const luaL_Reg& method : type.methods)
            setFunctions(L, {method});
    };
    return pushOnce(L, &type, build);
}

} // namespace mohs
