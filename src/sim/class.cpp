#include "sim/class.h"

#include "sim/services/services.h"
#include "vm/roblox/roblox.h"

namespace mohs
{

namespace
{

const char* runningName(lua_State* L)
{
    lua_Debug frame;
    return lua_getinfo(L, 0, "n", &frame) && frame.name ? frame.name : "";
}

} // namespace

bool Class::isA(std::string_view other) const
{
    return other == name || other == "Instance" || other == "Object" || std::ranges::find(bases, other) != bases.end();
}

const Class* findClass(std::string_view name)
{
    static const StringMap<Class> kClasses = []
    {
        StringMap<Class> classes;
        for (auto* describe :
             {dataModelClasses,
              dataStoreClasses,
              memoryStoreClasses,
              messagingClasses,
              playerClasses,
              marketplaceClasses,
              remoteClasses,
              teleportClasses})
            for (Class& type : describe())
                classes.emplace(type.name, std::move(type));
        return classes;
    }();
    auto found = kClasses.find(name);
    return found == kClasses.end() ? nullptr : &found->second;
}

int unsimulatedMethod(lua_State* L)
{
    const Instance* self = toInstance(L, 1);
    touchEngine(L, format("{}:{}", self ? self->className : "Instance", runningName(L)));
}

void raiseMissingColon(lua_State* L)
{
    raise(L, format("Expected ':' not '.' calling member function {}", runningName(L)));
}

} // namespace mohs
