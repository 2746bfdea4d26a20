#pragma once

#include "project/instance.h"

#include <lua.h>

namespace mohs
{

/// An instance of a simulated server or client. Unlike the project's, it can change, and its class has behaviour.
class LiveInstance : public Instance
{
public:
    LiveInstance() { isLive = true; }
    LiveInstance(const LiveInstance&) = delete;
    LiveInstance& operator=(const LiveInstance&) = delete;
    virtual ~LiveInstance() = default;

    /// Null for one of the project's own tree.
    static LiveInstance* from(const Instance* instance)
    {
        return instance && instance->isLive ? static_cast<LiveInstance*>(const_cast<Instance*>(instance)) : nullptr;
    }

    /// The member's name is at index 2. Returns false to leave it to what every instance has.
    virtual bool pushMember(lua_State* L, std::string_view name) = 0;
    /// The value is at index 3. Returns false for a member that cannot be set here.
    virtual bool assign(lua_State* L, std::string_view name) = 0;
    /// Whether all of its class's members are known, so that any other name is the script's mistake.
    [[nodiscard]] virtual bool isWhollyKnown() const = 0;
    /// A copy of a large tree is made a level at a time.
    virtual void loadChildren() = 0;

    /// What it is a copy of, if anything.
    const Instance* origin = nullptr;
};

} // namespace mohs
