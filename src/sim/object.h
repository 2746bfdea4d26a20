#pragma once

#include "sim/attachments.h"
#include "sim/class.h"
#include "vm/roblox/live_instance.h"
#include "vm/roblox/signals.h"

#include <map>

namespace mohs
{

class Host;

/// An instance that one server or client has. A server's are copies of the project's, or made as it runs. A client's
/// are copies of its server's, and follow their changes at once.
class Object final : public LiveInstance
{
public:
    Object(Host& host, std::string_view className, std::string_view name);

    static Object* at(lua_State* L, int index);
    /// The object that a method was called on, which must be a `className`.
    static Object& self(lua_State* L, std::string_view className);

    bool pushMember(lua_State* L, std::string_view member) override;
    bool assign(lua_State* L, std::string_view member) override;
    [[nodiscard]] bool isWhollyKnown() const override { return type && type->isWhollyKnown; }
    void loadChildren() override;

    void push(lua_State* L) const;
    [[nodiscard]] bool isA(std::string_view other) const;
    [[nodiscard]] Object* parentObject() const { return static_cast<Object*>(from(parent)); }
    /// For a client's copy, the server's.
    [[nodiscard]] Object* original() const { return static_cast<Object*>(from(origin)); }

    /// Takes on the contents of `source`, and follows them if it is a server's.
    void copy(const Instance& source);
    /// Adds a child without telling scripts.
    void adopt(Object& child);
    void setParent(lua_State* L, Object* newParent);
    void setAttribute(lua_State* L, std::string_view attribute, const Json& value);
    void destroy(lua_State* L);
    /// Parks the running thread until a child has this name.
    void waitForChild(lua_State* L, std::string_view childName, std::optional<double> seconds);

    Signal& signal(std::string_view signalName);
    [[nodiscard]] bool hasListeners(std::string_view signalName) const;
    /// Fires with the `argumentCount` values on top of the stack, and pops them.
    void fire(lua_State* L, std::string_view signalName, int argumentCount);
    /// False, with nothing pushed, when none has been set.
    bool pushCallback(lua_State* L, std::string_view callbackName) const;
    /// Calls `action` with this object and with each client's copy of it.
    void withCopies(const std::function<void(Object&)>& action);

    Host& host;
    /// Null for a class with no behaviour here.
    const Class* const type;
    Attachments state;
    std::function<void(lua_State* L)> onCallbackSet;

private:
    struct Waiter
    {
        std::string childName;
        Scheduler::Wakeup wakeup;
    };

    void leaveParent();
    void announceAncestry(lua_State* L, const Object& moved, const Object* newParent);
    void wakeWaiters(lua_State* L, const Object& child);
    void rename(lua_State* L, std::string_view newName);
    void setProperty(lua_State* L, std::string_view property, const Json& value);
    void announceChange(lua_State* L, std::string_view property);

    bool hasChildren = false;
    bool isDestroyed = false;
    std::vector<Object*> copies;
    std::map<std::string, Signal, std::less<>> signals;
    std::map<std::string, int, std::less<>> callbacks;
    std::vector<std::shared_ptr<Waiter>> waiters;
};

/// What every object has, beyond what the project's read-only instances have.
const Class& instanceClass();

/// A plain value for a property or an attribute. Any other needs the engine.
Json checkPlainValue(lua_State* L, int index);

} // namespace mohs
